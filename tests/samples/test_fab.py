"""The sample fab, against what its tables imply."""
from programs import ProgramTest

# Lots a day, and the layers of each, of the products logic, memory and hot.
PRODUCTS = {"logic": (11, 12), "memory": (11, 9), "hot": (1, 12)}
VISITS_PER_FAMILY_AND_MINUTE = sum(lots * layers for lots, layers in PRODUCTS.values()) / 3 / 1440
SHORT = ("--warmup", 10 * 1440, "--until", 25 * 1440)


class Fab(ProgramTest):
    def test_the_tools_do_the_work_that_is_released(self):
        results = self.results("fab")
        for family, minutes, tools in [("etch 1", 112, 8), ("stepper 2", 75, 6), ("inspection 3", 0.3 * 35, 1)]:
            self.assertAlmostEqual(results[family + ".utilisation"], VISITS_PER_FAMILY_AND_MINUTE * minutes / tools,
                                   delta=0.05)
        self.assertGreater(results["furnace 1.mean_batch_size"], 3.5)
        self.assertLessEqual(results["furnace 1.mean_batch_size"], 5)
        self.assertGreater(results["implant 1.setup_share"], 0)
        self.assertLess(results["hot_cycle_days"], results["logic_cycle_days"])
        # Little's law.
        lots = sum(rate * results[name + "_cycle_days"] for name, (rate, _) in PRODUCTS.items())
        self.assertAlmostEqual(results["mean_lots"] / lots, 1, delta=0.04)

    def test_a_larger_fab_is_as_busy_under_either_rule(self):
        results = self.results("fab", "--scale", 2, "--rule", "critical-ratio", *SHORT)
        self.assertEqual(results["etch 1.capacity"], 16)
        self.assertAlmostEqual(results["etch 1.utilisation"], VISITS_PER_FAMILY_AND_MINUTE * 112 / 8, delta=0.06)
