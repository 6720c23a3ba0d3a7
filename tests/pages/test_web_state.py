import threading

from newsrec.base import locks
from newsrec.base.locks import after_the_first, is_free
from newsrec.pages import warm_up
from tests.support.processes import eventually


def test_a_failed_warm_up_is_logged_and_does_not_stop_the_start(monkeypatch, caplog):
    monkeypatch.setattr(warm_up, "warm_up_engine", lambda: 1 / 0)
    warm_up.warm_up()
    assert "ZeroDivisionError" in caplog.text


def test_the_first_to_warm_up_goes_alone_and_the_others_together(tmp_path, monkeypatch):
    lock, together = tmp_path / "lock", threading.Barrier(3, timeout=30)

    def follow():
        with after_the_first(lock):
            together.wait()

    with after_the_first(lock):
        assert not is_free(lock, shared=True)
        tries, try_lock = [], locks.try_lock
        monkeypatch.setattr(locks, "try_lock", lambda f: tries.append(try_lock(f)) or tries[-1])
        for _ in range(2):
            threading.Thread(target=follow).start()
        eventually(lambda: tries == [False, False])
        assert together.n_waiting == 0
    together.wait()
