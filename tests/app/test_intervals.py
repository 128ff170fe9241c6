"""Every output gives the same intervals, and withholds the same ones."""
import json
import re

from programs import BUILD, ProgramTest

OVERLOADED = ["--batches", 10, "--until", 5000, "--sweep", "mean-gap=1,0.4", "--metric", "tellers.mean_queue"]


class Intervals(ProgramTest):
    def test_the_table_the_json_and_the_page_agree(self):
        study = json.loads(self.out("study", *OVERLOADED, "--json", "-"))
        good, bad = (scenario["estimates"]["tellers.mean_queue"] for scenario in study["scenarios"])
        self.assertLess(abs(good["mean"] - 1 / 3), good["half_width"])  # M/M/2 at half load
        self.assertIsNone(bad["half_width"])
        self.assertIn("still rising", bad["withheld"])
        self.assertRegex(self.out("study", *OVERLOADED), f"(?s) withheld .*Warning: .*{bad['withheld']}")

        if "PUCKSIM_HTML:BOOL=OFF" in (BUILD / "CMakeCache.txt").read_text():
            self.skipTest("pucksim was built without the page")
        text = self.out("study", *OVERLOADED, "--html", "-")
        page = json.loads(re.search(r'"application/json">(.*?)</script>', text)[1])
        for shown, scenario in zip(page["study"]["scenarios"], study["scenarios"]):
            self.assertEqual([(cells[2], reason) for cells, reason in zip(shown["estimates"], shown["withheld"])],
                             [(one["half_width"], one.get("withheld", "")) for one in scenario["estimates"].values()])
        self.assertEqual({cells[4] for cells, reason in zip(shown["estimates"], shown["withheld"])
                          if "rising" in reason}, {None})

    def test_a_precision_keeps_to_the_most_replications(self):
        words = ["--precision", "tellers.utilisation=1", "--json", "-"]
        self.assertGreaterEqual(json.loads(self.out("study", *words))["replications"], 30)
        self.assertEqual(json.loads(self.out("study", *words, "--most-replications", 12))["replications"], 12)
