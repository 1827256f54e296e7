def pytest_terminal_summary(terminalreporter):
    peaks = [
        f"{value:5} MB  {report.head_line.partition('[')[2][:-1]}"
        for report in terminalreporter.getreports("passed")
        for name, value in report.user_properties
        if name == "notebook_peak_megabytes" and value
    ]
    if peaks:
        terminalreporter.section("peak memory of the notebooks")
        terminalreporter.line("\n".join(peaks))
