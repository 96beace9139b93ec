"""The two-phase environment for verifiers, which finds its parts through `__all__`."""

from rubric_playground_env.env import RubricEnv
from rubric_playground_env.harness import ChatHarness
from rubric_playground_env.taskset import RubricTaskset

__all__ = ["ChatHarness", "RubricEnv", "RubricTaskset"]
