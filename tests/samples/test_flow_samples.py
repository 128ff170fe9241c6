"""The samples of stations, conveyors and vehicles, against what their parameters imply."""
from programs import ProgramTest


class FlowSample(ProgramTest):
    def assert_shares_add_up(self, results, *elements):
        for element in elements:
            shares = [value for name, value in results.items()
                      if name.startswith(element + ".") and name.endswith("_share")]
            self.assertAlmostEqual(sum(shares), 1, places=5, msg=element)


class ProductionLine(FlowSample):
    def test_a_line_that_keeps_up_makes_what_arrives(self):
        results = self.results("production_line")
        self.assertAlmostEqual(results["parts_per_hour"], 60 / 2.5, delta=1.5)
        self.assertAlmostEqual(results["saw.busy_share"], 1.5 / 2.5, delta=0.04)
        # The type changes with probability 2 x 0.7 x 0.3.
        self.assertAlmostEqual(results["saw.setup_share"], 0.42 * 0.5 / 2.5, delta=0.01)
        self.assertAlmostEqual(results["washer.utilisation"], 6 / 4 / 2.5, delta=0.04)
        self.assertAlmostEqual(results["baskets.mean_fill_time"], 3 * 2.5, delta=0.5)
        self.assert_shares_add_up(results, "saw", "belt", "old lathe", "new lathe", "washer")

    def test_less_room_blocks_the_saw_more(self):
        roomy = self.results("production_line", "--buffer", 20)
        tight = self.results("production_line", "--buffer", 0, "--belt-metres", 1)
        self.assertGreater(tight["saw_blocked"], roomy["saw_blocked"] + 0.05)


class Warehouse(FlowSample):
    def test_enough_vehicles_ship_what_arrives(self):
        results = self.results("warehouse", "--vehicles", 6)
        self.assertAlmostEqual(results["pallets_per_hour"], 60 / 4, delta=1.5)
        self.assertEqual(results["deadlock"], 0)
        self.assertGreater(results["chargers.entries"], 0)
        self.assertGreater(results["battery 1.min"], 0)
        self.assert_shares_add_up(results, "AGVs", "battery 1", "wrapper")

    def test_one_vehicle_cannot_keep_up(self):
        # A pallet needs two loadings, two unloadings and a round of 150 m: 4.5 minutes at least.
        results = self.results("warehouse", "--vehicles", 1)
        self.assertLess(results["pallets_per_hour"], 60 / 4.5)
        self.assertGreater(results["AGVs.still_waiting"], 20)
