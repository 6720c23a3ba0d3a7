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


def interrupt_a_long_task(number):
    with second_core.interruptible():
        signal.raise_signal(number)


@pytest.mark.slow
def test_ctrl_c_ends_the_second_process_during_a_task_that_allows_it():
    with pytest.raises(UserError, match="was killed"):
        next(second_core.mapped(interrupt_a_long_task, [signal.SIGINT]))
