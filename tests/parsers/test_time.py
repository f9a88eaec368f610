from datetime import UTC, datetime, timedelta

from tests.builders import AUDIT_STACK, audit_event, json_lines, klog, webhook_warning


def times(analysis, kind="webhook.failure"):
    return [signal.time for signal in analysis.evidence.signals(kind)]


def test_a_log_crosses_new_year_and_takes_its_year_from_the_capture(read):
    log = webhook_warning("23:59:59.000000", day="1231") + webhook_warning("00:00:01.000000", day="0101")
    analysis = read({"api.log": log, "timestamp": "2021-01-01 02:00:00.5 +0100 CET m=+1.6\n"})
    assert times(analysis) == [
        datetime(2020, 12, 31, 23, 59, 59, tzinfo=UTC),
        datetime(2021, 1, 1, 0, 0, 1, tzinfo=UTC),
    ]


def test_a_sibling_file_gives_the_year(read):
    analysis = read(
        {
            "api.log": webhook_warning("09:00:00.000000"),
            "audit.log": json_lines(audit_event(time="2019-03-12T09:00:00")),
        }
    )
    assert times(analysis)[0].year == 2019


def test_a_dated_line_further_down_gives_the_year(read_one):
    log = webhook_warning("09:00:00.000000") + json_lines({"ts": "2018-03-12T09:00:01Z", "msg": "retrying"})
    assert times(read_one("api.log", log))[0].year == 2018


def test_with_no_clue_a_log_is_as_recent_as_it_can_be(read_one):
    soon = datetime.now(UTC) + timedelta(days=5)
    soon += timedelta(days=(soon.month, soon.day) == (2, 29))
    [signal] = read_one("api.log", webhook_warning("09:00:00.000000", day=f"{soon:%m%d}")).evidence.signals(
        "webhook.failure"
    )
    assert (signal.time.year, signal.time_inferred) == (soon.year - 1, True)


def test_a_leap_day_lands_in_a_leap_year(read_one):
    [time] = times(read_one("api.log", webhook_warning("09:00:00.000000", day="0229")))
    assert (time.month, time.day) == (2, 29)


def test_the_runtimes_zone_overrules_a_local_clock(read_one):
    log = "2024-03-12T11:00:00.5+02:00 " + webhook_warning("11:00:00.400000")
    assert times(read_one("api.log", log)) == [datetime(2024, 3, 12, 9, 0, 0, 500000, UTC)]


def test_a_crash_takes_the_time_of_the_last_timed_line_before_it(read_one):
    log = klog("08:00:00.000000", "a") + klog("09:00:00.000000", "b") + "Trace[1]: 12:00:00 END\n" + AUDIT_STACK
    [crash] = read_one("api.log", log + klog("10:00:00.000000", "c")).evidence.signals("go.crash")
    assert (crash.time.hour, crash.time_inferred) == (9, True)
