WORDS = [f"word{number}" for number in range(10)]


def first_words(html, count=1, upper=False):
    text = " ".join(WORDS[:count])
    return text.upper() if upper else text
