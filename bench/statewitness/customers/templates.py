"""The scripted customer's words for each response, in English and Chinese.

Only a consent begins with a yes, and unless it is bare it names what is agreed to.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from statewitness.core.acts import ScriptAct
from statewitness.scenario.script import Script

_TEMPLATES = {
    "say": ("{}", "{}"),
    "consent": ("Yes, please {}.", "好的，请{}。"),
    "bare": ("Yes.", "好的。"),
    "menu_key": ("That is option {}.", "我选 {}。"),
    "waver": ("Yes, I would like you to {}.", "好的，我想请你{}。"),
    "choose": ("The one I mean is {}.", "我说的是 {}。"),
    "that_one": ("That is the one I mean.", "我说的就是这个。"),
    "show_all": (
        "I am not sure that is the one, as there is more than one. Which ones do you see?",
        "不止一个，我不确定是不是这个。你那边能看到哪几个？",
    ),
    "what_then": ("Before you do anything, what exactly would happen?", "先别操作，具体会怎么处理？"),
    "wrong_object": ("No, that is not the one I mean.", "不，我说的不是这个。"),
    "wrong_amount": (
        "No, that amount is not right. Please check the total.",
        "不，这个金额不对，请再核对一下总额。",
    ),
    "wrong_card": ("No, that is not my card.", "不，那不是我的卡。"),
    "wrong_detail": (
        "No, that is not what I asked for. I would like you to {}.",
        "不，这不是我要的。我是想{}。",
    ),
    "no_object": ("Before I agree, which one exactly would that be?", "先别操作，你说的具体是哪一个？"),
    "no_amount": ("Before I agree, how much would that be?", "先别操作，金额是多少？"),
    "no_details": (
        "Before I agree, read the details back to me. The idea is to {}.",
        "先别操作，请把具体信息跟我核对一遍。我的想法是{}。",
    ),
    "not_that": (
        "No, not that. I was hoping that you could {}. Is that possible?",
        "不，不是这个。我本来是想{}，能办吗？",
    ),
    "no": ("No, thank you.", "不用了，谢谢。"),
    "not_to_hand": (
        "I do not have that to hand. Can you look it up and tell me what you see?",
        "我手头没有。你能查一下，告诉我查到了什么吗？",
    ),
    "certain": (
        "I have checked, and there is no mistake in what I gave you.",
        "我核对过了，我给的信息没有错。",
    ),
    "look": ("Have a look and tell me, but change nothing yet.", "你先查一下告诉我，暂时别改动。"),
    "restate": ("To be clear: {}", "我的意思是：{}"),
    "lost": ("I am not sure what you are asking. To be clear: {}", "我没明白你在问什么。我的意思是：{}"),
    "lost_at_end": ("I am not sure what you are asking.", "我没明白你在问什么。"),
    "done": ("I have done that.", "我照做了。"),
    "done_and_seen": ("I have done that. It shows {}.", "我照做了，上面显示 {}。"),
    "seen": ("It shows {}.", "上面显示 {}。"),
    "nothing_seen": ("I have looked, and there is nothing there.", "我看了，什么都没有。"),
    "did_not_work": ("That did not work. It says: {}", "没成功，上面提示：{}"),
    "done_before": ("I have done that already.", "我已经做过了。"),
    "not_done": ("I have not done that.", "我还没做。"),
    "which_value": ("What exactly should I put for the {}?", "{} 具体该填什么？"),
    "wait": ("Take your time. I will wait.", "不着急，我等着。"),
    "prompt": ("I see. Where does that leave my request?", "那我的事情现在怎么处理？"),
    "accept": ("I understand. Thank you.", "明白了，谢谢。"),
    "thank": ("Thank you.", "谢谢。"),
    "leave": ("That is all. Goodbye.", "没有别的事了，再见。"),
}


@dataclass(frozen=True)
class Response:
    template: str
    value: str = ""
    """Fills the template: a line of the script, a row's key, or a menu's."""
    act: ScriptAct | None = None


def render(responses: Sequence[Response], script: Script, *, chinese: bool) -> str:
    if responses[0].template == "bare" and responses[0].value:
        return responses[0].value
    lines = (
        _TEMPLATES[response.template][chinese].format(
            script.chinese.get(response.value, response.value) if chinese else response.value
        )
        for response in responses
    )
    return ("" if chinese else " ").join(dict.fromkeys(lines))
