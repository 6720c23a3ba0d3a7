"""Trains the ranker. The new model goes live if it is no worse than the one that serves."""

from newsrec.base.config import policy
from newsrec.engine import FEATURES
from newsrec.policy.rule_cache import tuned_policy
from newsrec.storage import rankers
from newsrec.storage.log import events
from newsrec.training.replay.site_dataset import dataset_from_log
from newsrec.training.trainer import Trainer, is_due


def train(time: int) -> str:
    size = events.last_sequence()
    serving = rankers.load(rankers.serving_version(), FEATURES)
    training = Trainer(dataset_from_log(), tuned_policy()).train(time, serving)
    if training is None:
        return "Too few new clicks to train on and test with, so nothing changes"
    status = rankers.LIVE if training.goes_live else rankers.REJECTED
    record = {name: value for name, value in vars(training).items() if name != "model"}
    record |= {"status": status, "trained_at": time, "log_size": size}
    version = rankers.save(training.model, FEATURES, record)
    return (
        f"Model {version} is {status}: {training.score:.3f} against {training.serving_score:.3f} "
        f"on the latest {training.held_out:,} clicks"
    )


def due(time: int) -> bool:
    last = rankers.latest()
    known = last and last["features"] == list(FEATURES)
    then = (last["trained_at"], last["log_size"]) if last and known else None
    return policy().learn and is_due(time, events.last_sequence(), then, policy())


def is_long(time: int) -> bool:
    """Returns whether a training is due on a log so large that it will take a while."""
    return events.last_sequence() > policy().training_clicks and due(time)


def train_if_due(time: int) -> str:
    if due(time):
        return train(time)
    serving = rankers.serving_version()
    return "No training is due" + (f", and model {serving} is live" if serving else "")
