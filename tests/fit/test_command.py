"""`pucksim fit` reads a file as people keep it, and writes text, JSON and a page."""
import json
import re
import unittest
from xml.etree import ElementTree

from programs import BUILD, DATA, ProgramTest

PUCKSIM = str(BUILD / "bin/pucksim")
MINUTES = [3.5, 12.25, 7, 30, 1.75, 9, 22, 4.5, 16, 6, 41, 2]
# An Exponential's most likely mean is the total time over the number of stays that ended.
EXPONENTIAL = ("--families", "exponential", "--shift", "0", "--rounded", "0")


class Command(ProgramTest):
    def fit(self, text, *words):
        return json.loads(self.out(PUCKSIM, "fit", self.write("in.csv", text), *words, "--json"))

    def assert_mean(self, result, mean):
        self.assertEqual(result["fits"][0]["distribution"], "Exponential")
        self.assertAlmostEqual(result["fits"][0]["parameters"]["mean"] / mean, 1, 6)

    def test_fits_are_ranked_and_missing_cells_are_counted(self):
        result = self.fit("minutes\nNA\n" + "".join(f"{value}\n" for value in MINUTES))
        aics = [fit["aic"] for fit in result["fits"]]
        self.assertGreater(len(aics), 5)
        self.assertEqual(aics, sorted(aics))
        normal = next(fit for fit in result["fits"] if fit["distribution"] == "Normal")
        self.assertEqual(list(normal["parameters"]), ["mean", "deviation"])
        self.assertEqual((result["count"], result["notes"][0]), (12, "Left out, for want of a value: 1 row."))

    def test_groups_and_flags(self):
        rows = [f"{factor * value};{name};{flag}".replace(".", ",") for name, factor in (("a", 1), ("b", 3))
                for value, flag in zip(MINUTES, ["no"] + 11 * ["Yes"])]
        result = self.fit("\n".join(["Minutes;Ward;Done", *rows]), "--column", "minutes", "--by", "ward",
                          "--finished", "done", *EXPONENTIAL)
        self.assertEqual([group["name"] for group in result["groups"]], ["a", "b"])
        for part, factor in zip([result, *result["groups"]], [2, 1, 3]):
            self.assert_mean(part, factor * sum(MINUTES) / 11)

    def test_durations_are_in_the_unit(self):
        text = "stay\n" + "".join(f"{hours}:30\n" for hours in range(20, 31))
        self.assert_mean(self.fit(text, *EXPONENTIAL), 25.5 * 60)
        self.assert_mean(self.fit(text, "--unit", "h", *EXPONENTIAL), 25.5)

    def test_a_stay_with_no_end_lasts_until_the_last_time(self):
        text = "in,out\n01/02/2024 9:00,\n" + "".join(f"01/02/2024 8:00,01/02/2024 {h}:00\n" for h in range(9, 19))
        words = ("--column", "in", "--until", "out", *EXPONENTIAL)
        self.assertIn("--date-order", self.refusal(PUCKSIM, "fit", self.write("in.csv", text), *words))
        result = self.fit(text, *words, "--date-order", "day-first")
        self.assertEqual(result["unfinished"], 1)
        self.assert_mean(result, (55 + 9) * 60 / 10)

    def test_rates_follow_the_clock_of_the_zone(self):
        # London's clocks went from 1:00 to 2:00 on the second of these days.
        text = "at\n" + "".join(f"2024-03-{day}T{hour:02}:{minute}:00Z\n" for day in (30, 31) for hour in range(24)
                                for minute in (10, 40) if (day, hour) != (31, 23))
        result = self.fit(text, "--time-zone", "Europe/London")
        self.assertEqual([round(rate["per_hour"], 9) for rate in result["rates"]], 24 * [2])
        self.assertEqual([round(rate["hours"], 9) for rate in result["rates"][:3]], [2, 1, 2])

    def test_the_page_has_both_plots_and_keeps_text_as_text(self):
        self.write("in.csv", "x,g\n" + "".join(f"{value},<script>&\n" for value in MINUTES))
        self.out(PUCKSIM, "fit", "in.csv", "--column", "x", "--by", "g", "--html", "fit.html", *EXPONENTIAL)
        page = (self.folder / "fit.html").read_text()
        self.assertNotIn("<script", page)
        density, pairs = map(ElementTree.fromstring, re.findall("<svg.*?</svg>", page)[:2])
        self.assertGreaterEqual(len(density.findall("rect")), 5)
        heights = [-float(dot.get("cy")) for dot in pairs.findall("circle")]
        for height, value in zip(heights, sorted(MINUTES), strict=True):
            self.assertAlmostEqual((height - heights[0]) / (heights[-1] - heights[0]), (value - 1.75) / 39.25, 2)

    def test_only_its_own_outputs_are_replaced(self):
        log = (DATA / "clinic_log.csv").read_text()
        words = ("fit", self.write("log.csv", log), "--column", "arrived")
        for option in ("--json", "--html"):
            for _ in range(2):
                self.assertIn("arrivals in 5 days", self.out(PUCKSIM, *words, option, option[2:]))
            self.assertIn("not replaced", self.refusal(PUCKSIM, *words, option, "log.csv"))
        self.assertEqual((self.folder / "log.csv").read_text(), log)

    def test_serial_dates_are_not_taken_for_measurements(self):
        # Excel's day 45292 is 1 January 2024.
        text = "in,out\n" + "".join(f"{45292.25 + day},{45292.25 + day + stay}\n" for day, stay in enumerate(MINUTES))
        for more in ((), ("--until", "out"), ("--cycle", "day")):
            self.assertIn("number for the date Mon 2024-01-01 06:00",
                          self.refusal(PUCKSIM, "fit", self.write("in.csv", text), "--column", "in", *more))
        result = self.fit(text, "--column", "in", "--until", "out", "--plain-numbers", *EXPONENTIAL)
        self.assert_mean(result, sum(MINUTES) / 12)
        self.assertEqual(self.fit("cost\n" + "".join(f"{33000 + 2000 * i}\n" for i in range(12)))["count"], 12)

    def test_an_output_is_not_written_under_the_name_of_another_format(self):
        for option, name in (("--json", "fit.xlsx"), ("--html", "fit.pdf")):
            self.assertIn("another format", self.refusal(PUCKSIM, "fit", DATA / "clinic_log.csv", option, name))

    def test_refusals_name_their_cause(self):
        self.write("in.csv", "a,b,c\n1,0,\nx,5,\n")
        for words, cause in [((), "a, b, c"), (("--column", "a"), 'row 3, column "a": "x" is not a number'),
                             (("--column", "c"), "has no values"), (("--column", "d"), "has no column"),
                             (("--column", "b", "--cycle", "day"), "is for arrivals"),
                             (("--column", "b", "--finished", "b"), "is not yes or no"),
                             (("--column", "--json"), "needs a value"), (("--unit", "hour"), "cannot be 'hour'")]:
            with self.subTest(words):
                self.assertIn(cause, self.refusal(PUCKSIM, "fit", "in.csv", *words))


if __name__ == "__main__":
    unittest.main()
