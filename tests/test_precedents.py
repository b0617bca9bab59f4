"""The precedents of a live crash, and what they do to an answer."""

import ast
from dataclasses import replace

from made_entries import write_entry
from test_capture import Tagger, crash_of, raised_by, torch

from eval.precedents import fit
from kb import KnowledgeBase
from kb.brief import render_brief
from kb.conditions.evaluate import parse
from kb.diagnose import precedents, signs
from kb.diagnose.precedents import by_precedent, chances_from
from kb.diagnose.stages import Stages
from kb.evidence import Evidence
from kb.live.crash import Crash
from kb.paste import read_paste
from kb.text_page import Page

TOO_LARGE, NEGATIVE = "embedding-id-exceeds-table", "embedding-negative-padding-id"


def paste_of(action):
    crash = crash_of(action)
    return replace(read_paste(crash.printed), crash=crash)


def chances_for(base, paste):
    hits = next(Stages(base.index, paste, False).by_message())
    return by_precedent(Evidence.from_paste(paste), hits)


def looking_up(*ids):
    return lambda: Tagger()(torch.tensor([ids]))


def believing(monkeypatch, chances, often_confirmed=(TOO_LARGE, NEGATIVE)):
    leaf = {str(place): chance for place, chance in enumerate(chances.values())}
    forest = {
        "signs": [precedents.CONFIRMED + one for one in often_confirmed],
        "causes": [*chances],
        "trees": [leaf],
    }
    monkeypatch.setattr(
        precedents, "fitted_precedents", lambda: {"indexerror index out rang": forest}
    )


def test_signs_relate_sizes_and_do_not_depend_on_them():
    def signs_for(batch, width):
        paste = paste_of(lambda: torch.nn.Linear(width, 7)(torch.rand(batch, 2 * width)))
        return signs.of_crash(Evidence.from_paste(paste))

    assert signs_for(5, 11) == signs_for(61, 509)
    assert "layer.takes below by a factor input.shape[1]" in signs_for(5, 11)


def test_the_recorded_crashes_tell_two_causes_of_one_message_apart(shipped):
    for ids, cause in (((3, -1), NEGATIVE), ((3, 10), TOO_LARGE)):
        chances = chances_for(shipped, paste_of(looking_up(*ids)))
        assert max(chances, key=chances.get) == cause


def test_there_is_no_opinion_without_the_source_or_on_another_message(shipped):
    paste = paste_of(looking_up(10))
    for partial in (None, Crash(call=paste.crash.call)):
        assert chances_for(shipped, replace(paste, crash=partial)) == {}
    assert chances_for(shipped, paste_of(lambda: torch.ones(2) + torch.ones(3))) == {}


def test_where_they_doubt_the_conditions_the_rival_is_asked_about(shipped, monkeypatch):
    error = raised_by(looking_up(3, 10))
    assert shipped.search(error).verdict == "match"
    rival = shipped.card("ids-reach-the-wrong-embedding")
    believing(monkeypatch, {TOO_LARGE: 0.5, rival.id: 0.5})
    answer = shipped.search(error)
    assert [result.card.id for result in answer.offered[:2]] == [TOO_LARGE, rival.id]
    assert answer.question == f'Can you rule out "{rival.title}"?'
    assert render_brief(answer, Page(colour=False, width=200)).count(rival.title) == 1


def test_they_overrule_only_a_cause_that_they_have_often_seen_confirmed(shipped, monkeypatch):
    error = raised_by(looking_up(3, -1))
    for chances, often_confirmed, verdict in (
        ({TOO_LARGE: 1.0}, [NEGATIVE], "match"),
        ({TOO_LARGE: 1.0, NEGATIVE: 0.0}, [], "match"),
        ({TOO_LARGE: 1.0, NEGATIVE: 0.0}, [NEGATIVE], "ambiguous"),
    ):
        believing(monkeypatch, chances, often_confirmed)
        assert shipped.search(error).verdict == verdict


def test_a_cause_that_is_ruled_out_is_no_reason_for_doubt(shipped, monkeypatch):
    believing(monkeypatch, {TOO_LARGE: 0.6, NEGATIVE: 0.4})
    assert shipped.search(raised_by(looking_up(3, 10))).verdict == "match"


def test_they_stand_aside_where_a_private_entry_competes(tmp_path, monkeypatch):
    write_entry(tmp_path, "our-ids", messages=["IndexError: index out of range in self"])
    base, error = KnowledgeBase.open([tmp_path]), raised_by(looking_up(3, 10))
    confidences = []
    for chance in (0.0, 1.0):
        believing(monkeypatch, {TOO_LARGE: chance})
        confidences.append({r.card.id: r.confidence for r in base.search(error).results})
    assert confidences[0] == confidences[1] and "our-ids" in confidences[0]


def test_without_precedents_live_values_claim_no_certainty(shipped, monkeypatch):
    monkeypatch.setattr(precedents, "fitted_precedents", dict)
    answer = shipped.search(raised_by(looking_up(1, 2, 3)))
    assert answer.verdict == "match" and answer.results[0].confidence <= 0.85


def test_fitting_learns_signs_together_and_leaves_out_a_cause_with_too_few_precedents():
    cases = [({"wide"}, ["a"]), ({"tall"}, ["a"]), ({"wide", "tall"}, ["b"]), (set(), ["b"])] * 30
    forest = fit(cases + [({"odd"}, ["rare"])] * 4)
    assert forest["causes"] == ["a", "b"]
    assert chances_from(forest, {"tall"})["a"] > 0.9
    assert chances_from(forest, {"wide", "tall"})["b"] > 0.9


def test_the_shipped_precedents_were_fitted_to_the_present_entries(shipped):
    forests = precedents.fitted_precedents().values()
    cards = list(shipped.cards())
    assert {cause for forest in forests for cause in forest["causes"]} <= {c.id for c in cards}
    wholes = (parse(condition) for card in cards for condition in card.when)
    parts = {signs.HOLDS + ast.unparse(part) for w in wholes for part in signs.parts_of(w)}
    used = {s for forest in forests for s in forest["signs"] if s.startswith(signs.HOLDS)}
    assert used and used <= parts, "run `python -m eval.precedents`"
