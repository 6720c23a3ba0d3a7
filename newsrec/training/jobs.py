"""The job that trains the ranker."""

from datetime import timedelta

from newsrec.scheduling.job import Job

MODEL = Job("model", "newsrec.training.retraining.train")
MODEL_IF_DUE = Job(
    "model",
    "newsrec.training.retraining.train_if_due",
    "Trains the ranker, once there are enough new clicks",
    every=timedelta(hours=1),
    night_order=60,
    task="train_model",
    on_demand=MODEL,
)
