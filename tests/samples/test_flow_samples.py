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


class Quarry(FlowSample):
    def test_one_truck_hauls_what_its_cycle_allows(self):
        # The north face is 2,150 m from the crusher, and a shovel takes 1 / 14.8 minutes a tonne on average. The truck
        # works for 15 hours a day and half a cycle of overtime. Every 45 trips it drives 800 m to refuel for 4.
        cycle = 2150 / 600 + 40 / 14.8 + 2150 / 400 + 1 + (2 * 400 / 250 + 4) / 45
        results = self.results("quarry", "--small", 1, "--large", 0, "--mean-uptime", 1e8)
        self.assertAlmostEqual(results["tonnes_per_day"], 40 * (900 / cycle + 0.5), delta=25)
        self.assertAlmostEqual(results["trucks.off_shift_share"], 9 / 24, delta=0.01)

    def test_the_shovels_limit_a_large_fleet(self):
        results = self.results("quarry", "--small", 10, "--large", 10)
        self.assertLess(results["tonnes_per_day"], 2 * 14.8 * 17 * 60)
        # They stand idle as each spell of work begins, and while a broken truck is in the way.
        self.assertGreater(results["tonnes_per_day"], 2 * 14.8 * 15 * 60 * 0.85)
        self.assertGreater(results["pump.entries"], 0)
        self.assertGreater(results["trucks.broken_share"], 0)
        self.assert_shares_add_up(results, "trucks")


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
