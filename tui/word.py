"""Word: all that the learners and people make of one word. Each answer shows as it arrives."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

import polars as pl
from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, HorizontalGroup
from textual.widgets import Checkbox, Input, Static

from lexdb.cli.output import cell, printable
from lexdb.learners import LEARNERS, chosen_learner
from lexdb.learners.settings import as_typed
from lexdb.lexicon import COLUMNS
from lexdb.phonology.inventory import Inventory
from lexdb.questions.finding import CUT
from lexdb.questions.folding import folded

from . import browsing
from .form import SettingsDialog
from .page import Answer, Page, typed
from .table import Painter, Row, Table, with_bar, without_empty

CANDIDATE = ("learner", "spelling", "class", "score", "form", "others", "source")
RULE = ("form", "class", "confidence", "pattern", "base", "hits", "scope", "examples", "exceptions")
RULE_KEYS = ("run", "config", "fold", "rule", *CUT)
PANELS = ("encoding", "candidates", "covering", "explanation")
LONGEST_EXAMPLE = 16  # a longer one would not fit its field


class WordPage(Page):
    TITLE = "Word"
    HINT = "↓ chooses a learner, whose reasons follow. Enter opens a config, rule or word."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+n", "hide", "As if new"),
        Binding("ctrl+f", "encoding", "Encoding"),
        Binding("ctrl+r", "all_rules", "All rules"),
        Binding("down", "candidates", show=False),
    ]
    _entries = pl.DataFrame()
    _inventory = Inventory("")
    # The learners whose row is chosen, whose rules are listed, and whose reasons are.
    _learner = chosen_learner(None, ()).name
    _ruler = chosen_learner(None, (), lambda learner: learner.has_rules).name
    _explainer = chosen_learner(None, (), lambda learner: learner.explanation).name
    _word = ""
    _all_rules = False

    def compose(self) -> ComposeResult:
        self._answers: dict[str, pl.DataFrame | str] = {}
        with HorizontalGroup(id="asking"):
            yield Input(id="typed", classes="first", compact=True)
            yield Input(id="with", compact=True)
            yield Checkbox("as if new", compact=True)
        yield Static(id="headline")
        with Container(id="answers"):
            yield Table("Candidates", "candidates", ["source"], leading=4)
            yield Table("People's responses", "responses", leading=3)
        yield Table("Encoding", "encoding")
        yield Table("Rules", "covering", RULE_KEYS, leading=3)
        yield Table("Explanation", "explanation", ["item"], leading=3)

    def show_examples(self) -> None:
        examples, columns = self.app.examples, self.query_one("#with", Input)
        hint = examples.fill("e.g. {word}, /{transcription}/ or an invented word; then Enter")
        self.query_one("#typed", Input).placeholder = hint
        column = examples.column if len(examples.column) <= LONGEST_EXAMPLE else "COLUMN=VALUE"
        columns.placeholder, columns.display = f"e.g. {column}", bool(column)

    def subject(self) -> object:
        return super().subject(), self.app.question

    def load(self) -> None:
        lexicon, question = self.app.lexicon, self.app.question
        self.query_one("#typed", Input).value = question.word
        self.query_one("#with", Input).value = question.columns
        with self.prevent(Checkbox.Changed):
            self.query_one(Checkbox).value = question.hide
        self.workers.cancel_node(self)
        self._clear()
        chosen = (
            f"; {learner} with " + " ".join(f"{name}={as_typed(v)}" for name, v in settings.items())
            for learner, settings in question.settings.items()
            if settings
        )
        title = ("Candidates, as if new" if question.hide else "Candidates") + "".join(chosen)
        self.table("candidates").entitle(title)
        if not question.word:
            self.app.warm()
            return
        self.fetch(
            "word",
            lambda: (
                self.bench.lexicon(lexicon).inventory,
                browsing.word_entries(self.bench, lexicon, question.word, question.columns.split()),
            ),
            lambda found: self._ask(*found),
            lambda error: self._headline(Text(printable(error, lines=True)), error=True),
        )

    def _clear(self) -> None:
        self._entries, self.table("responses").display = pl.DataFrame(), False
        self._headline(Text())
        for panel in PANELS:
            self.table(panel).say("")

    def _headline(self, text: Text, error: bool = False) -> None:
        headline = self.query_one("#headline", Static)
        headline.update(text)
        headline.set_class(error, "error")

    def _ask(self, inventory: Inventory, entries: pl.DataFrame) -> None:
        """The first answer is drawn before the other learners compete for the interpreter."""
        self._inventory, self._entries = inventory, entries
        # Of several lexemes with one spelling, the first is the one that is asked about.
        several = entries["base"].n_unique() > 1
        self._word = typed(entries.row(0, named=True)) if several else self.app.question.word
        self._answers = dict.fromkeys(LEARNERS, "working…")
        self.repaint()
        self._show_candidates()

        def then_the_rest(answer: pl.DataFrame | str) -> None:
            self._answered(first, answer)
            self.call_after_refresh(self._ask_the_rest, entries, others)

        first, *others = LEARNERS
        self.fetch(first, self._prediction(first), then_the_rest, then_the_rest)

    def _options(self, learner: str) -> dict[str, Any]:
        question = self.app.question
        columns = {"with_": question.columns.split()} if question.columns else {}
        return {"learner": learner, **columns, **question.settings.get(learner, {})}

    def _question(self, method: Callable[..., Answer], learner: str) -> partial[Answer]:
        hide = self.app.question.hide
        return partial(method, self.app.lexicon, self._word, hide=hide, **self._options(learner))

    def _prediction(self, learner: str) -> partial[pl.DataFrame]:
        return partial(self._question(self.bench.predict, learner), likely=True)

    def _ask_the_rest(self, entries: pl.DataFrame, learners: list[str]) -> None:
        if entries is not self._entries:
            return
        for name in learners:
            answered = partial(self._answered, name)
            self.fetch(name, self._prediction(name), answered, answered)
        responses = partial(browsing.word_responses, self.bench, self.app.lexicon, self._word)
        self.fetch("responses", responses, self._show_responses)
        self._ask_rules()
        self._ask_explanation()
        self._ask_encoding()

    def _ask_encoding(self) -> None:
        if self.has_class("encoded") and len(self._entries):
            encoding, table = (
                self._question(self.bench.encoding, self._learner),
                self.table("encoding"),
            )
            title = f"What {self._learner} sees of it"

            def show(rows: pl.DataFrame) -> None:
                table.entitle(title)
                table.show(_across(rows) if len(rows) else rows, empty="The whole word.")

            self.fetch(table, encoding, show)

    def _ask_explanation(self) -> None:
        explain = self._question(self.bench.explain, self._explainer)
        title = f"{LEARNERS[self._explainer].explanation} of {self._explainer}"
        self._list("explanation", title, lambda: _answers_first(explain().rows), "None.")

    def _ask_rules(self) -> None:
        lexicon, word, learner = self.app.lexicon, self._word, self._ruler
        options = self._options(learner)
        fold = pl.DataFrame.clone if self._all_rules else folded
        whole = ", learned from every word" if self.app.question.hide else ""
        self._list(
            "covering",
            f"Rules of {learner} that cover it{whole}",
            lambda: fold(self.rules(lexicon, word, **options))[*RULE, *RULE_KEYS],
            "No rule covers it.",
        )

    def _list(self, id: str, title: str, work: Callable[[], pl.DataFrame], empty: str) -> None:
        """The title counts the rows, since a small window shows only the first few."""
        table = self.table(id)

        def show(rows: pl.DataFrame) -> None:
            table.entitle(f"{title}: {len(rows):,}")
            table.show(rows, self.transcriptions(self._inventory), empty)

        self.fetch(table, work, show)

    def repaint(self) -> None:
        if self._entries.is_empty():
            return
        first = self._entries.row(0, named=True)
        word = f"{first['base_spelling'] or ''} /{self._written(first['syllabified'])}/".strip()
        remarks = [f"{name} {first[name]}" for name in first if _is_column(name) and first[name]]
        if first["lexeme"] is None:
            word += f" is not in {self.app.lexicon}"
            remarks += ["transcription guessed"] if first["guessed"] else []
        else:
            own = self._entries.filter(base=first["base"]).iter_rows(named=True)
            word += " → " + ", ".join(
                f"{self._named(row, 'derived')} ({row['class']})" for row in own
            )
            remarks += [f"frequency {first['frequency']:,g}"] if first["frequency"] else []
        for other in self._entries.filter(pl.col("base") != first["base"])["base"].unique():
            remarks.append(f"also /{self._written(other)}/")
        self._headline(
            Text.assemble((printable(word), "bold"), "  ", printable("; ".join(remarks)))
        )

    def _written(self, form: str | None) -> str:
        return self.written(self._inventory, form)

    def _named(self, row: Row, column: str) -> str:
        return row.get(f"{column}_spelling") or self._written(row[column])

    def _answered(self, learner: str, answer: pl.DataFrame | str) -> None:
        self._answers[learner] = answer
        self._show_candidates()

    def _show_candidates(self) -> None:
        """A row per learner: its prediction, then its other candidates."""
        rows = []
        for learner, answer in self._answers.items():
            row: Row = {"learner": learner}
            if isinstance(answer, str):
                rows.append(row | {"others": answer})
                continue
            best, *rest = answer.iter_rows(named=True)
            others = (
                f"{each['spelling'] or each['form'] or each['class']} {cell(each['score'], 2)}"
                for each in rest
            )
            remark = (
                f"({best['source']}) " if best["source"] in ("retrieved", "no candidate") else ""
            )
            shown = {"spelling": best["spelling"] or best["form"]}
            rows.append(best | row | shown | {"others": remark + ", ".join(others)})
        painters: dict[str, Painter] = {"score": with_bar("score", 6), "others": _others}
        table = self.table("candidates")
        painters |= self.transcriptions(self._inventory)
        schema = dict.fromkeys(CANDIDATE, pl.String) | {"score": pl.Float64}
        table.show(pl.DataFrame(rows, schema), painters, cursor=[*LEARNERS].index(self._learner))

    def _show_responses(self, rows: pl.DataFrame) -> None:
        self.table("responses").display = not rows.is_empty()
        self.table("responses").show(without_empty(rows), self.transcriptions(self._inventory))

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.open_word(self.text("typed"), columns=self.text("with"))
        event.input.select_all()

    def on_checkbox_changed(self, event: Checkbox.Changed) -> None:
        self._ask_again(hide=event.value)

    def _ask_again(self, **changes: Any) -> None:
        self.app.go("word", question=replace(self.app.question, **changes))

    def action_encoding(self) -> None:
        self.toggle_class("encoded")
        self._ask_encoding()

    def action_all_rules(self) -> None:
        self._all_rules = not self._all_rules
        if len(self._entries):
            self._ask_rules()

    def action_hide(self) -> None:
        self.query_one(Checkbox).toggle()

    def action_candidates(self) -> None:
        self.table("candidates").focus()

    @on(Table.Highlighted, "#candidates")
    def _follow(self, event: Table.Highlighted) -> None:
        learner = event.row["learner"]
        if learner != self._learner:
            self._learner = learner
            self._ask_encoding()
        self.set_class(LEARNERS[learner].has_rules, "ruling")
        if LEARNERS[learner].has_rules and learner != self._ruler:
            self._ruler = learner
            self._ask_rules()
        if LEARNERS[learner].explanation and learner != self._explainer:
            self._explainer = learner
            self._ask_explanation()

    @on(Table.Selected, "#candidates")
    def _configure(self, event: Table.Selected) -> None:
        name, settings = event.row["learner"], self.app.question.settings

        def chosen(values: dict[str, str]) -> None:
            self._ask_again(settings={**settings, name: values})

        self.app.push_screen(SettingsDialog(LEARNERS[name], settings.get(name, {}), chosen))

    @on(Table.Selected, "#covering")
    def _open_rule(self, event: Table.Selected) -> None:
        self.app.wanted_rule = event.row | {"learner": self._ruler}
        self.app.go("rules")

    @on(Table.Selected, "#explanation")
    def _open_reason(self, event: Table.Selected) -> None:
        if "base" in event.row:
            self.open_word(event.row)
        else:
            self.app.action_view_row()


def _answers_first(reasons: pl.DataFrame) -> pl.DataFrame:
    """Where the reasons are words, each begins with its derived form and class."""
    rows = without_empty(reasons)
    if "derived" not in rows:
        return rows
    first = [name for name in ("spelling", "derived", "class") if name in rows]
    return rows.select(*first, pl.exclude(first))


def _others(row: Row) -> Text:
    return Text(printable(row["others"]), "faint")


def _is_column(name: str) -> bool:
    """Whether it is something else that is known of a word, such as its gender."""
    return name not in (*COLUMNS, "word")


def _across(encoding: pl.DataFrame) -> pl.DataFrame:
    """A column per feature, with its value and then its weight."""
    return pl.DataFrame(
        {" ": ["value", "weight"]}
        | {feature: [value, cell(weight, 3)] for feature, value, weight in encoding.iter_rows()}
    )
