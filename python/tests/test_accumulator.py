import pickle

import pytest

import misheard

COUNTS = ["hits", "substitutions", "deletions", "insertions", "errors", "ref_len", "rate", "utterances", "signature"]


def counts(result):
    return [getattr(result, name) for name in COUNTS]


@pytest.mark.parametrize("options", [{}, {"unit": "char"}, {"costs": "sclite", "normalize": "none"}, {"lang": "th"}])
def test_batches_and_workers_add_up_to_the_whole(clinic, options):
    whole = misheard.score(clinic.reference, clinic.hyp_small, **options)
    parts = []
    one = misheard.Accumulator(**options)
    for _, batch in clinic.groupby("speaker"):
        one.add(batch.reference, batch.hyp_small)
        part = misheard.Accumulator(**options)
        for said, heard in zip(batch.reference, batch.hyp_small, strict=True):
            part.add(said, heard)
        parts.append(pickle.loads(pickle.dumps(part)))
    before = counts(parts[0])
    assert counts(one) == counts(sum(parts)) == counts(whole)
    assert counts(parts[0]) == before


def test_reset_keeps_the_options():
    total = misheard.Accumulator(normalize="none")
    total.add("a", "b")
    total.reset()
    assert (total.rate, total.utterances) == (None, 0)
    total.add("A b", "a b")
    assert total.rate == 1 / 2


def test_a_refused_batch_adds_nothing():
    total = misheard.Accumulator()
    with pytest.raises(TypeError):
        total.add(["a", "b"], ["c", 1])
    assert total.errors == total.utterances == 0


def test_skipped_rows_are_counted_apart():
    total = misheard.Accumulator(missing="skip")
    with pytest.warns(misheard.MisheardWarning):
        total.add(["a", "b"], ["a", None])
    assert (total.utterances, total.missing, total.rate) == (1, 1, 0)


def test_other_options_do_not_merge():
    with pytest.raises(ValueError, match="norm:standard.* and .*norm:basic"):
        misheard.Accumulator().merge(misheard.Accumulator(normalize="basic"))


def test_a_pickle_needs_no_list_file(tmp_path):
    path = tmp_path / "replace.csv"
    path.write_text("from,to\ngoin,going\n")
    pickled = pickle.dumps(misheard.Accumulator(replace=path))
    path.unlink()
    total = pickle.loads(pickled)
    total.add("goin", "going")
    assert total.rate == 0
