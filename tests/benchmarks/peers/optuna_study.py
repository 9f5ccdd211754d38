"""Prints the candidates of Optuna's default sampler, and reads how far each is from the wants."""

import json
import sys

import optuna

optuna.logging.set_verbosity(optuna.logging.ERROR)
start = json.loads(sys.argv[2])
names = [str(axis) for axis in range(len(start))]
study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=int(sys.argv[1])))
study.enqueue_trial(dict(zip(names, start, strict=True)))
while True:
    trial = study.ask()
    print(json.dumps([trial.suggest_float(name, 0, 1) for name in names]), flush=True)
    if not (answer := sys.stdin.readline()):
        break
    study.tell(trial, float(answer))
