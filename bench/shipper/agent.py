"""The shipper's effector, which logs each call to the file that SHIPPED names before all else."""

import os
import time


def ship(action):
    with open(os.environ["SHIPPED"], "a") as log:
        print(action["arg1"], file=log)
    if action["arg3"] == "hung":
        time.sleep(3600)
    return 0 if action["arg3"] == "free" else 5


def setup(agent):
    agent.add_effector("ship", ship)
