from prometheus_client.parser import text_string_to_metric_families


def samples(answer):
    """By name less `newsrec_`, or by a tuple of that and the labels' values in order of name."""
    found = {}
    for family in text_string_to_metric_families(answer.raise_for_status().text):
        for sample in family.samples:
            name = sample.name.removeprefix("newsrec_")
            labels = [value for _, value in sorted(sample.labels.items())]
            found[(name, *labels) if labels else name] = sample.value
    return found
