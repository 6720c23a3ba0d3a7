"""The exposure of picks that go out by mail: as highlights, in an export, or in a feed."""

from exposure.record import Exposure, Item
from newsrec.policy.variants import Treatment


def mail_exposure(
    request_id: str,
    reader_id: str,
    time: int,
    surface: str,
    treatment: Treatment,
    items: list[Item],
) -> Exposure:
    return Exposure(
        request_id=request_id,
        reader_id=reader_id,
        time=time,
        page="recommended",
        surface=surface,
        device=None,
        region=None,
        restarted=False,
        policy=treatment.version,
        arms=treatment.arms,
        items=items,
    )
