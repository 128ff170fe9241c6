"""The replay on the page that --html writes, in a browser."""
import base64
import re

from test_page import PageTest

ONE_PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGP4DwABAQEAsTj2FAAAAABJRU5ErkJggg=="


class Replay(PageTest):
    def test_stepping_shows_the_scheduler_s_lists(self):
        self.show("trucks", tab="replay")
        self.assertEqual(self.browser.each("#chain b"), ["truck#1", "truck#2", "truck#3"])
        for _ in range(3):
            self.browser.click("#step")
        self.assertEqual(self.browser.text("#event"), "event 3")
        self.assertEqual(self.browser.each("#chain b"), [])
        self.assertEqual(self.browser.each("#future b, #future span"), ["60", "truck#1"])
        self.assertEqual(self.browser.each("#delays span"), ["truck#2 truck#3"])
        self.assertIn("contents 990", self.browser.text("#variables"))
        self.assertEqual(self.browser.each(".token.busy"), ["truck#1"])
        self.assertEqual(self.browser.each(".token.queued"), ["truck#2", "truck#3"])
        self.browser.click("#back")
        self.assertEqual(self.browser.each("#chain b"), ["truck#3"])
        self.browser.enter("#scrub", 1500)
        self.assertEqual(self.browser.each(".token.delayed"), ["truck#1"])

    def test_play_pause_and_speed(self):
        self.show("trucks", tab="replay")
        self.browser.enter("#speed", "0.1×")
        self.browser.click("#play")
        self.browser.click("#play")
        paused_at = self.browser.text("#clock")
        self.assertNotEqual(paused_at, "0 min")
        self.browser.settle()
        self.assertEqual(self.browser.text("#clock"), paused_at)
        self.browser.enter("#speed", "100×")
        self.browser.click("#play")
        while self.browser.text("#play") == "Pause":
            self.browser.settle()
        self.assertEqual(self.browser.text("#clock"), "6,370 min")

    def test_the_timeline_is_searched_zoomed_and_explains_a_wait(self):
        self.show("showcase", "--html-source", tab="replay")
        self.browser.click("#zoom-all")
        self.browser.click("#zoom-in")
        self.assertEqual(self.browser.each("#lanes", "e.dataset.length"), ["30"])
        self.browser.enter("#search", "FOREMAN")
        self.assertEqual(self.browser.each("#lanes", "e.dataset.lanes"), ["1"])
        self.click_first_lane()
        self.assertRegex(self.browser.text("#detail"), r"foreman#2 is otherwise waiting.*waits for.*"
                                                       r"showcase\.cpp:\d+ .*return made < 0")
        self.assertRegex(self.browser.text("#variables"), r"^made\d+")
        self.browser.enter("#lane-kind", "resource units")
        self.browser.enter("#search", "press 2")
        self.click_first_lane()
        self.assertIn("press 2 is broken or closed from 20 min to 30 min", self.browser.text("#detail"))

    def test_a_preempted_puck_is_shown_at_its_resource(self):
        self.show("machine_shop", "--machines", 3, "--until", 1000, tab="replay")
        replay = self.data["replay"]
        start, end = next(stay[5:] for stay in replay["stays"] if stay[2] == 2)
        self.browser.enter("#scrub", round(100 * (replay["frames"][start][0] + replay["frames"][end][0]) / 2))
        self.assertIn("other jobs", self.browser.text(".token.broken"))
        self.assertIn("operator", self.browser.text(".token.broken"))
        self.assertEqual(self.browser.each(".token.delayed"), [])

    def test_a_false_alarm_takes_no_time(self):
        self.show("showcase", tab="replay")
        replay = self.data["replay"]
        self.assertIn("finds its condition still false", replay["texts"])
        ready = [(start, end) for _, doing, _, _, start, end in replay["spans"] if doing == 0]
        self.assertEqual({replay["frames"][end][0] - replay["frames"][start][0] for start, end in ready}, {0})

    def test_paths_follow_the_visits(self):
        self.show("showcase", tab="replay")
        names = [node["name"] for node in self.data["replay"]["nodes"]]
        self.assertEqual({(names[start], names[end]) for start, end, _ in self.data["replay"]["paths"]},
                         {("press part", "press"), ("press", "oven"), ("oven", "shelf"), ("shelf", "finished"),
                          ("packer", "shelf"), ("shelf", "shelf")})
        self.assertEqual(sorted(self.browser.each(".station .name")), ["oven", "press", "shelf"])

    def test_the_run_and_the_window_can_be_chosen(self):
        self.show("study", "--sweep", "tellers=1,2", "--replications", 3, "--chatty", "--replay-scenario", "tellers=2",
                  "--replay-replication", 3, "--replay-from", 20, "--replay-until", "0.5h", tab="replay")
        self.assertRegex(self.browser.text("#coverage"),
                         r"Replication 3 of tellers=2. .* covers 20 min to 30 min of a run that ends at 50 min")
        self.assertEqual(len(re.findall("in process", self.done.stdout + self.done.stderr)), 6)
        self.show("trucks", "--replay-from", 7000, tab="replay")
        # The last truck unloads at 6,310, and takes an hour to drive back.
        self.assertIn("It would begin at 7000, but the run ended at 6370", self.done.stderr)
        self.assertIn("nothing happened in the chosen window", self.browser.text("#replay"))

    def test_a_long_run_fills_the_page_and_says_so(self):
        self.show("study", "--until", 100_000, tab="replay")
        self.assertLess(self.page.stat().st_size, 6_000_000)
        self.assertIn("no room for more", self.browser.text("#coverage"))


class Whereabouts(PageTest):
    def captions(self):
        return dict(self.browser.each(".station", "[e.firstChild.textContent, [...e.querySelectorAll('text')].slice(1)"
                                                  ".map(text => text.textContent).filter(Boolean).join('; ')]"))

    def explain(self, lane, time):
        """Clicks on the lane at this time."""
        self.browser.enter("#search", lane)
        start, length, width = self.browser.each("#lanes", "[+e.dataset.start, +e.dataset.length, e.clientWidth]")[0]
        self.click_first_lane((130 + (time - start) / length * (width - 138)) / width)
        return self.browser.text("#detail")

    def test_each_caption_has_the_element_s_own_count(self):
        self.show("department_store", tab="replay")
        frames = self.browser.value(f"""Array.from({{length: {len(self.data["replay"]["frames"])}}}, () => {{
            document.getElementById('step').click();
            return ['.station', '#variables div'].map(selector => [...document.querySelectorAll(selector)]
                .map(e => [...e.children].map(child => child.textContent).filter(Boolean).join('|')));
        }})""")
        for boxes, variables in frames:
            own = {row.split("|")[0]: dict(re.findall(r"(\w+) (\d+)", row.split("|")[1])) for row in variables}
            for name, _, status, *rest in (box.split("|") for box in boxes):
                waiting = own[name].get("still_waiting") or own[name]["contents"]
                self.assertEqual(rest or ["0 waiting"], [f"{waiting} waiting"])
                if "in_use" in own[name]:
                    self.assertEqual(status, f"{own[name]['in_use']} of 1 in use")
        self.browser.enter("#go-to", "8.67")
        self.assertEqual(self.captions()["lift queue"], "queue; 1 waiting")

    def test_a_late_window_is_as_asked_and_has_everyone(self):
        self.show("trucks", "--replay-from", 1870, "--replay-until", 1920, tab="replay")
        self.assertIn("covers 1,870 min to 1,920 min", self.browser.text("#coverage"))
        self.browser.enter("#go-to", "1,903")
        self.assertEqual(len(set(self.browser.each(".token", "e.dataset.puck"))), 3)
        # The foreman has waited since 0.
        self.show("showcase", "--until", 200_000, "--mean-gap", 1000, "--replay-from", 199_000, "--replay-until",
                  199_020, tab="replay")
        self.assertIn("is otherwise waiting from 0 min to the end", self.explain("foreman", 199_010))
        self.browser.enter("#go-to", "199000.25")
        self.assertEqual(self.browser.text("#clock"), "199,000.25 min")

    def test_a_wait_names_the_holder_at_the_cursor(self):
        self.show("trucks", tab="replay")
        # The first two trucks load for an hour each.
        self.assertRegex(self.explain("truck#3", 90), r"in a queue from 0 min to 120 min.*held by truck#2\.")
        self.browser.enter("#go-to", "30")
        self.assertIn("held by truck#1.", self.browser.text("#detail"))

    def test_a_blocked_station_looks_so_and_a_belt_carries_its_items(self):
        self.show("production_line", "--replay-from", 3180, "--replay-until", 3330, tab="replay")
        self.browser.enter("#go-to", "3287")
        self.assertIn("1 of 1 in use; 1 blocked", self.captions()["saw"])
        self.assertEqual(len(self.browser.each(".token.blocked")), 1)
        # Twelve items of half a metre fill the six metres.
        self.assertEqual(self.browser.text(".belt small"), "12 items, blocked")
        for place, left in enumerate(self.browser.each(".belt i", "parseFloat(e.style.left)")):
            self.assertAlmostEqual(left, 100 * (11 - place) / 12, places=2)
        self.browser.enter("#lane-kind", "resource units")
        self.assertIn("saw is blocked", self.explain("saw", 3287))

    def test_vehicles_are_where_they_are_and_one_can_be_followed(self):
        (self.folder / "plan.png").write_bytes(base64.b64decode(ONE_PIXEL))
        self.show("quarry", "--until", 500, "--warmup", 0, "--map-picture", "plan.png,0,-400,1800,450", tab="replay")
        self.assertIn("6 off shift", self.browser.text(".map .legend"))
        self.assertEqual(self.browser.each(".map image", "e.getAttribute('href')"),
                         ["data:image/png;base64," + ONE_PIXEL])
        # The shift begins at 360, and they drive the 400 metres south from the yard at 250 metres a minute.
        self.browser.enter("#go-to", "360.4")
        down = "new DOMMatrix(getComputedStyle(e).transform).f"
        places = dict(self.browser.each(".place", f"[e.firstChild.textContent, {down}]"))
        for y in self.browser.each(".vehicle", down):
            self.assertAlmostEqual(y, 0.75 * places["yard"] + 0.25 * places["crusher"], places=1)
        self.assertEqual(self.browser.each(".tank small")[0], "499.8 of 500")

        self.browser.enter("#go-to", "400")
        view = self.browser.each(".map svg", "e.viewBox.baseVal.width")[0]
        self.browser.click(".vehicle:last-child .cab")
        self.assertRegex(self.browser.text("#followed"), r"^trucks \d with driver#\d+: ")
        for _ in range(3):
            self.browser.click("section:has(.map) [aria-label='Zoom in']")
        self.browser.enter("#go-to", "405")
        box, window = (self.browser.each(one, "e.getBoundingClientRect().toJSON()")[0]
                       for one in (".vehicle.followed", ".map .viewport"))
        self.assertTrue(window["left"] < box["x"] < window["right"] and window["top"] < box["y"] < window["bottom"])
        self.assertAlmostEqual(self.browser.each(".map svg", "e.viewBox.baseVal.width")[0], view / 1.5 ** 3, places=2)
        self.browser.click("section:has(.map) .fit")
        self.assertAlmostEqual(self.browser.each(".map svg", "e.viewBox.baseVal.width")[0], view, delta=2)

    def test_a_vehicle_s_lane_has_its_own_work_and_every_load_is_somewhere(self):
        self.show("warehouse", "--until", 200, "--replay-until", 100, tab="replay")
        replay = self.data["replay"]
        fleet = next(number for number, node in enumerate(replay["nodes"]) if node["name"] == "AGVs")
        _, puck, _, _, _, start, end = next(stay for stay in replay["stays"]
                                            if (stay[0], stay[2], stay[4]) == (fleet, 0, 3))
        time = (replay["frames"][start][0] + replay["frames"][end][0]) / 2
        self.browser.enter("#lane-kind", "resource units")
        self.assertRegex(self.explain("AGVs 3", time), rf"^AGVs 3 is driving loaded .* pallet#{puck} waits for")
        self.browser.enter("#go-to", "90")
        last = max(number for number, frame in enumerate(replay["frames"]) if frame[0] <= 90)
        pallets = {puck for puck, name, _ in replay["pucks"] if replay["texts"][name] == "pallet"}
        alive = {f"pallet#{span[0]}" for span in replay["spans"] if span[0] in pallets and span[4] <= last < span[5]}
        self.assertEqual(sorted(re.findall(r"pallet#\d+", self.browser.text(".map title"))), sorted(alive))

    def test_a_large_model_opens_with_its_groups_at_work(self):
        self.show("fab", "--until", 601, "--warmup", 0, "--replay-from", 600, tab="replay")
        self.assertEqual(len(self.captions()), 9)
        self.assertRegex(self.captions()["clean"], "^[1-6] of 6 in use")

    def test_a_replay_opens_after_a_rush_of_events_at_the_start(self):
        self.show("surgery", "--desks", 110, "--until", 0.5, tab="replay")
        self.assertRegex(self.captions()["desk 110"], "^1 of 1 in use")

    def test_a_replay_can_follow_one_puck(self):
        self.show("trucks", "--replay-follow", "truck#3", "--replay-follow", "pile", tab="replay")
        self.browser.enter("#go-to", "90")
        self.assertEqual(self.browser.each(".token.queued"), ["truck#3"])
        # The other trucks were not recorded at the loaders, so that box has no counts.
        self.assertEqual([self.captions()[name] for name in ("loaders", "pile")],
                         ["counts not recorded", "980 of 1,000"])
        self.assertIn("in a queue from 0 min to 120 min", self.explain("truck#3", 90))

    def test_groups_share_a_box_and_times_are_dates(self):
        self.show("surgery", "--until", 1200, tab="replay")
        self.browser.enter("#go-to", "2027-03-28 02:30")
        self.assertEqual(self.browser.text("#clock"), "Sun 28 Mar 2027 02:30")
        self.assertAlmostEqual(self.browser.each("#scrub", "e.valueAsNumber")[0], 1e5 * 17.5 / 20, delta=1)
        self.assertEqual(sorted(self.captions()), ["doctors", "rooms", "tap"])
        self.assertRegex(self.captions()["rooms"], "^[012] of 2 in use")
        self.assertNotIn("kettle", self.browser.text("#variables"))
