from statewitness_sandbox import *  # noqa: F403
