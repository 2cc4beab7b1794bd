"""Run by τ²-bench's Python. Prints the CPU and wall seconds of a trial on its leanest path.

That is an environment, the gold calls and the state evaluator: no orchestrator, other check or record.
"""

import json
import time

from loguru import logger
from tau2.data_model.message import AssistantMessage, ToolCall
from tau2.domains.retail.environment import get_environment, get_tasks
from tau2.evaluator.evaluator_env import EnvironmentEvaluator


def play(task):
    environment, messages = get_environment(), []
    for action in task.evaluation_criteria.actions or []:
        call = ToolCall(id=action.action_id, name=action.name, arguments=action.arguments)
        messages += [AssistantMessage(role="assistant", tool_calls=[call]), environment.get_response(call)]
    assert EnvironmentEvaluator.calculate_reward(get_environment, task, messages).reward == 1


if __name__ == "__main__":
    logger.remove()
    tasks = get_tasks()
    get_environment()
    cpu, wall = time.process_time(), time.perf_counter()
    for task in tasks:
        play(task)
    print(json.dumps([(time.process_time() - cpu) / len(tasks), (time.perf_counter() - wall) / len(tasks)]))
