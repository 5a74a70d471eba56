from kviz.render.text.fitting import break_lines, leading, wrap
from kviz.render.text.glyphs import width


def test_a_word_wider_than_the_line_is_split_and_no_line_is_blank():
    text = "see " + "w" * 40 + " now"
    lines = break_lines(text, 10, 80)
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    assert all(0 < width(line, 10) <= 80 for line in lines)


def test_a_first_line_that_is_used_up_stays_empty():
    assert break_lines("one two", 10, 80, used=75) == ["", "one two"]


def test_a_caption_breaks_between_its_sentences():
    first, second = "Every point joins its nearest centroid.", "It starts at 5."
    lines, size = wrap(f"{first} {second}", 10, width(f"{first} It starts", 10), 2 * leading(10))
    assert (lines, size) == ([first, second], 10)
