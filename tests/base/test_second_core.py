import signal

import pytest

from newsrec.base import second_core
from newsrec.base.errors import UserError


@pytest.mark.slow
def test_the_second_process_leaves_ctrl_c_to_the_first_and_its_death_is_explained():
    results = second_core.mapped(signal.raise_signal, [signal.SIGINT, signal.SIGKILL])
    assert next(results) is None
    with pytest.raises(UserError, match="was killed"):
        next(results)
