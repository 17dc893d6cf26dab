"""Functions that write rows in the judges' input formats."""


def format_array(rows, delimiter=","):
    formatted_rows = ("[" + delimiter.join(map(str, row)) + "]" for row in rows)
    return "[" + delimiter.join(formatted_rows) + "]\n"


def format_rows(rows, delimiter=" "):
    return "".join(delimiter.join(map(str, row)) + "\n" for row in rows)


def format_counted_rows(rows):
    return f"{len(rows)}\n{format_rows(rows)}"


def format_rows_with_queries(rows, queries):
    return f"{len(rows)} {len(rows[-1]) - 1}\n{format_rows(rows)}{format_counted_rows(queries)}"
