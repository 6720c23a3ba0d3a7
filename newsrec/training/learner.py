"""Does in a replay what beat does on a site: each hour, trains a model if one is due."""

from newsrec.training.replay.dataset import Dataset
from newsrec.training.trainer import Trainer, Training, is_due
from newsrec_core.forest import Forest
from newsrec_core.policy import Policy
from newsrec_core.time import HOUR


class Learner:
    def __init__(self, dataset: Dataset, policy: Policy) -> None:
        self._trainer, self._policy = Trainer(dataset, policy), policy
        self._hour: int | None = None
        self._last: tuple[int, int] | None = None
        self.live: Training | None = None

    def model_at(self, time: int) -> Forest | None:
        """Returns the model that serves at this time, trained on earlier events alone."""
        hour = time - time % HOUR
        if hour != self._hour and self._policy.learn:
            self._hour, clicks = hour, self._trainer.clicks_before(hour)
            if is_due(hour, clicks, self._last, self._policy):
                training = self._trainer.train(hour, self.live.model if self.live else None)
                if training:
                    self._last = hour, clicks
                    self.live = training if training.goes_live else self.live
        return self.live.model if self.live else None
