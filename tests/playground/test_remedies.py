"""What reading says, as the page words it."""

import pytest

import kviz
from kviz.data import describe, read_bytes
from kviz.errors import joined
from kviz.playground.remedies import for_the_page


def table(row, header="a,b"):
    return "\n".join([header, *map(row, range(40))]).encode()


def test_a_note_names_the_switches_and_the_command_only_for_what_has_none():
    data = read_bytes(table(lambda i: f"{i * 7 % 11}.5,{i % 3}"), "a.csv")
    assert for_the_page(joined(describe(data))).endswith(
        "A switch under Data leaves it out; --truth keeps it as known classes. "
        "To use --truth, give the file to the command kviz play."
    )


def test_the_pages_own_remedy_leaves_the_others_standing():
    with pytest.raises(kviz.KvizError) as refusal:
        read_bytes(table(lambda i: f"{i * 7 % 11}.5,{f'{i}.5' if i < 5 else ''}"), "a.csv")
    assert for_the_page(refusal.value).endswith(
        "Pick others under Data. --allow-sparse goes on with the other 5. "
        "To use --allow-sparse, give the file to the command kviz play."
    )


def test_a_users_text_is_never_taken_for_an_option():
    text = "Using 2 columns: --exclude it and Try -k 3."
    assert for_the_page(text) == text


def test_a_wrong_value_is_named_as_its_field():
    with pytest.raises(kviz.KvizError) as refusal:
        kviz.record("blobs", 0)
    assert for_the_page(refusal.value).startswith("k=0 is too small.")
    assert "kviz play" not in for_the_page(refusal.value)
