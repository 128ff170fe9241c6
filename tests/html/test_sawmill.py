"""The page of a model with a calendar, a driven truck, a belt and a pump, whose figures can be worked out by hand."""
from test_page import PageTest


class Sawmill(PageTest):
    def card(self, name, selector):
        cards = dict(self.browser.each(".resource", "[e.querySelector('h3').textContent, "
                                                    f"[...e.querySelectorAll('{selector}')].map(x => x.innerText)]"))
        return cards[name]

    def test_a_driver_s_wait_for_the_first_shift_makes_no_bottleneck(self):
        # The truck works all its shift, and the saw has 2 * 36 * 4 * 9 minutes of work in 49 hours, which is 88%.
        self.show("sawmill", "--replay-until", 1)
        self.assertEqual(self.browser.each(".bottleneck h3"), ["saw"])
        # The saw now has time to spare, but the packs that queue for the belt are waiting for the saw.
        self.show("sawmill", "--rest", 10, "--replay-until", 1)
        self.assertEqual(self.browser.each(".bottleneck h3"), ["saw"])
        self.show("sawmill", "--sawing", 2, "--replay-until", 1)
        self.assertEqual(self.browser.each(".bottleneck h3"), [])
        self.assertRegex(self.browser.text("#results"), "No bottleneck is clear.* the fleet trucks, .* is at 100.0%")

    def test_the_cards_of_a_fleet_and_a_pump_and_a_target_after_one_run(self):
        self.show("sawmill", "--until", 2940, "--replay-until", 1)
        self.assertEqual(dict(zip(self.card("trucks", ".facts dt"), self.card("trucks", ".facts dd"))),
                         {"utilisation": "100.0%", "delivered": "72", "cargo delivered": "288", "distance": "72,000"})
        self.assertEqual(self.card("trucks", "canvas"), [])
        # The pump empties its tank in 735 minutes.
        self.assertEqual(self.card("pump", ".legend > *"), ["throttled 75.0%", "the rest 25.0%"])
        self.assertIn("Target of at most 10: undecided after one run", self.browser.text(".tiles"))
        self.assertIn("target of at most 10 undecided after one run", self.done.stdout)

    def test_the_best_scenario_is_shown_and_requirements_are_in_the_model_s_words(self):
        self.show("sawmill", "--sweep", "sawing=2..4", "--highest", "sawing", "--require", "sawing<=3.5",
                  "--replications", 5, "--until", 100)
        self.assertIn("with “Time to saw” at most 3.5 minutesThe best is sawing=3", self.browser.text("#answer"))
        self.assertEqual([row[-1] for row in self.cells("outputs")], ["met", "met", "missed"])
        self.assertEqual(set(self.browser.each(".resource .figure", "e.dataset.scenario")), {"sawing=3"})
        self.assertEqual(self.data["replay"]["scenario"], "sawing=3")

    def test_a_search_lists_the_failed_runs_of_every_candidate(self):
        self.show("sawmill", "--search", "sawing=0..3", "--highest", "sawing", "--budget", 100, "--until", 10, status=1)
        self.assertEqual({(row[0], row[2]) for row in self.cells("failures")}, {("sawing=0", "the blade has snapped")})

    def test_a_window_is_given_by_dates_and_a_vehicle_is_followed_from_the_list(self):
        self.show("sawmill", "--replay-from", "2027-03-23 01:08", "--replay-until", "Tue 23 Mar 2027 02:00",
                  "--until", "2027-03-24", tab="replay")
        self.assertIn("covers Tue 23 Mar 2027 01:08 to Tue 23 Mar 2027 02:00", self.browser.text("#coverage"))
        self.assertEqual(self.data["study"]["until"], 2 * 1440)
        self.browser.click("#vehicles button")
        self.assertRegex(self.browser.text("#followed"), r"^trucks 1 with driver#\d+: loading or unloading")
        self.assertEqual(len(self.browser.each(".vehicle.followed, #vehicles .followed")), 2)
        self.browser.click("#followed")
        self.assertEqual(self.browser.each(".vehicle.followed, #vehicles .followed"), [])

    def test_a_date_that_has_no_single_time_is_refused(self):
        for words, message in ((("2027-03-21",), "before the run starts"), (("2027-02-30",), "does not exist"),
                               (("1/4/2027",), "year first"),
                               (("2027-03-23", "--sweep", "first-day=21,22"), "write --until 2880"),
                               (("2027-03-23", "--search", "rest=0..1", "--lowest", "sawing"), "write --until 1440")):
            self.assertIn(message, self.refusal("sawmill", "--until", *words))
        self.assertIn("has no SimulationCalendar", self.refusal("showcase", "--until", "2027-03-23"))
