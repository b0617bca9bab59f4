"""The Gradio page.

Its events skip Gradio's queue, and the conversation's state and any uploaded file travel inside
each request. So the server keeps no paste, and any replica can take the next turn.
"""

import base64
import json
from dataclasses import replace
from typing import Any

import gradio as gr

from bot import cards
from bot.bubbles import bot_bubble, user_bubble
from bot.conversation import State, Turn, respond
from bot.feedback import FeedbackLog
from bot.guard import MAX_TEXT_BYTES
from bot.markup import tag
from kb import InputError, KnowledgeBase
from kb.files import decode
from kb.index.texts import whole_text

Messages = list[dict[str, Any]]
KEPT_MESSAGES = 40
LISTED_ENTRIES = 100
ANY = "any"
EXAMPLES = [
    "Half bias type",
    "ImportError: cannot import name 'cached_download' from 'huggingface_hub'",
    "My fine-tuned model never stops generating",
]
WELCOME = "Paste a PyTorch or Hugging Face error, with its traceback if you have it."
FILE_PICKER = f"""<label class="picker">Upload a log or notebook
<input type="file" id="file" data-most-bytes="{MAX_TEXT_BYTES}"></label>"""
EVENT: dict[str, Any] = {
    "queue": False,
    "api_visibility": "undocumented",
    "show_progress": "hidden",
}


class Chat:
    def __init__(self, base: KnowledgeBase, log: FeedbackLog) -> None:
        self.base = base
        self.log = log

    def turn(self, state: State, message: str) -> Turn:
        turn = respond(self.base, state, message)
        if state.private:
            return replace(turn, state=turn.state.model_copy(update={"private": True}))
        if turn.vote:
            self.log.add(turn.state.text, *turn.vote)
        elif turn.answer and turn.answer.verdict == "none" and turn.state.text != state.text:
            self.log.add(turn.state.text)
        return turn

    def exchange(self, shown: str, turn: Turn, history: Messages) -> tuple[Messages, str]:
        options = [{"value": choice} for choice in turn.choices]
        asked = {"role": "user", "content": user_bubble(shown)}
        answered = {"role": "assistant", "content": bot_bubble(turn), "options": options}
        return [*history, asked, answered][-KEPT_MESSAGES:], turn.state.model_dump_json()

    def say(self, message: str, history: Messages, saved: str) -> tuple[Messages, str]:
        state = State.model_validate_json(saved or "{}")
        try:
            turn = self.turn(state, message)
        except InputError as error:
            turn = refusal(state, error)
        return self.exchange(message, turn, history)

    def send(self, message: str, history: Messages, saved: str) -> tuple[Messages, str, str]:
        return (*self.say(message, history, saved), "") if message.strip() else (history, saved, "")

    def choose(self, history: Messages, saved: str, event: gr.SelectData) -> tuple[Messages, str]:
        value = event.value
        return self.say(value["text"] if isinstance(value, dict) else value, history, saved)

    def clear(self, saved: str) -> str:
        return State(private=State.model_validate_json(saved or "{}").private).model_dump_json()

    def upload(self, packed: str, history: Messages, saved: str) -> tuple[Messages, str]:
        file, state = json.loads(packed), State.model_validate_json(saved or "{}")
        try:
            if file["base64"] is None:
                limit = f"{MAX_TEXT_BYTES >> 20} MiB"
                raise InputError(f"the file is over {limit}: upload the part that matters")
            turn = self.turn(state, decode(base64.b64decode(file["base64"]), "the file"))
        except InputError as error:
            turn = refusal(state, error)
        return self.exchange(f"Uploaded {file['name']}", turn, history)


def refusal(state: State, error: InputError) -> Turn:
    return Turn(state, f"{str(error)[0].upper()}{str(error)[1:]}.")


def add_chat(chat: Chat) -> None:
    history = gr.Chatbot(
        elem_id="chat",
        label="Conversation",
        show_label=False,
        height="calc(100dvh - 270px)",
        min_height=320,
        placeholder=WELCOME,
        examples=[{"text": example} for example in EXAMPLES],
        render_markdown=False,  # the bubbles are HTML already, with every paste escaped
        latex_delimiters=[],
        buttons=[],
        autoscroll=False,  # page.js scrolls to the start of an answer, not its end
    )
    saved = gr.Textbox(State(private=not chat.log.path).model_dump_json(), visible="hidden")
    box = gr.Textbox(
        elem_id="message",
        label="Your error or reply",
        show_label=False,
        placeholder="Paste an error, or describe the trouble",
        lines=1,
        max_lines=8,
        autofocus=True,
        submit_btn="Send",
    )
    gr.HTML(FILE_PICKER, padding=False)
    picked = gr.Button("Read the file", elem_id="picked")

    both = [history, saved]
    box.submit(chat.send, [box, *both], [*both, box], **EVENT)
    history.option_select(chat.choose, both, both, **EVENT)
    history.example_select(chat.choose, both, both, **EVENT)
    history.clear(chat.clear, saved, saved, **EVENT)
    with_file = "(_, history, saved) => [window.takePickedFile(), history, saved]"
    picked.click(chat.upload, [box, *both], both, js=with_file, **EVENT)


def add_browser(base: KnowledgeBase) -> None:
    searchable = [(card, f"{card.id} {whole_text(card)}".lower()) for card in base.cards()]

    def listing(words: str = "", area: str = ANY, proof: str = ANY) -> str:
        found = [
            card
            for card, text in searchable
            if area in (ANY, card.area)
            and proof in (ANY, card.proof)
            and all(word in text for word in words.lower().split())
        ]
        count = f"{len(found)} of {len(searchable)} entries"
        count += f"; the first {LISTED_ENTRIES} are listed" if len(found) > LISTED_ENTRIES else ""
        listed = cards.list_html(found[:LISTED_ENTRIES])
        return tag("div", tag("p", count, "quiet") + listed, "kb")

    with gr.Row():
        filters: list[Any] = [
            gr.Textbox(label="Words", max_lines=1, scale=2),
            gr.Dropdown([ANY, *sorted({card.area for card, _ in searchable})], label="Area"),
            gr.Dropdown([ANY, "verified", "simulated", "reported"], label="Proof"),
        ]
    listed = gr.HTML(listing(), elem_id="entries")
    changes = [control.change for control in filters]
    gr.on(changes, listing, filters, listed, trigger_mode="always_last", **EVENT)


def build_page(base: KnowledgeBase, log: FeedbackLog) -> gr.Blocks:
    kept = "Misses and votes are logged, scrubbed." if log.path else "Nothing you paste is kept."
    with gr.Blocks(title="knownfix", analytics_enabled=False, fill_width=True) as page:
        gr.HTML(
            f'<header class="kb top"><h1>knownfix</h1><p class="quiet">{kept}</p></header>',
            padding=False,
        )
        with gr.Tab("Ask"):
            add_chat(Chat(base, log))
        with gr.Tab("Browse"):
            add_browser(base)
    assert isinstance(page, gr.Blocks)
    return page
