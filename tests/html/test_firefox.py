"""The page in Firefox. A script that is added to it goes through every view, and prints what it saw."""
import json
import os
import shutil
import signal
import subprocess
import threading

from programs import ProgramTest

PREFERENCES = {
    "browser.dom.window.dump.enabled": True,
    # It is to reach no network, and to open nothing but the page.
    "network.dns.disabled": True, "network.proxy.type": 0, "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False, "network.connectivity-service.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False, "app.normandy.enabled": False,
    "browser.startup.homepage_override.mstone": "ignore", "browser.aboutwelcome.enabled": False,
    "browser.preonboarding.enabled": False, "termsofuse.bypassNotification": True,
}
LISTENER = "<script>const errors = []; addEventListener('error', event => errors.push(event.message));</script>"
TOUR = """<script>(async () => {
  const settle = async () => { for (let i = 0; i < 5; ++i) await new Promise(requestAnimationFrame); };
  const all = selector => [...document.querySelectorAll(selector)];
  const isPainted = canvas =>
    canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean);
  const seen = {errors};
  try {
    await settle();
    seen.charts = all('.glance canvas').map(isPainted);
    seen.scenarios = all('#outputs td:first-child').map(cell => cell.textContent);
    location.hash = '#/replay';
    await settle();
    Object.assign(all('#go-to')[0], {value: '400'}).dispatchEvent(new Event('change'));
    await settle();
    seen.clock = all('#clock')[0].textContent;
    const map = all('.map .viewport')[0].getBoundingClientRect();
    seen.vehiclesInSight = all('.vehicle').map(vehicle => vehicle.getBoundingClientRect()).filter(box =>
      box.width > 10 && box.width < 50 && box.left > map.left && box.right < map.right && box.top > map.top &&
      box.bottom < map.bottom).length;
    seen.hasTokens = all('.token').length > 0;
    seen.timeline = all('#lanes canvas').map(isPainted);
  } catch (error) {
    errors.push(String(error));
  }
  dump(`seen ${JSON.stringify(seen)}\\n`);
})();</script>"""


class Firefox(ProgramTest):
    def tour(self, page):
        profile = self.folder / "profile"
        profile.mkdir()
        (profile / "user.js").write_text("".join(f"user_pref({json.dumps(name)}, {json.dumps(value)});\n"
                                                 for name, value in PREFERENCES.items()))
        page.write_text(page.read_text().replace("<body>", "<body>" + LISTENER, 1) + TOUR)
        command = [shutil.which("firefox-esr") or "firefox", "--headless", "--offline", "--no-remote", "--profile",
                   str(profile), page.as_uri()]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True,
                              env={**os.environ, "HOME": str(self.folder)}, start_new_session=True) as firefox:
            patience = threading.Timer(240, os.killpg, (firefox.pid, signal.SIGKILL))
            patience.start()
            seen = next((line[5:] for line in firefox.stdout if line.startswith("seen ")), None)
            patience.cancel()
            self.assertIsNotNone(seen, "Firefox did not finish with the page")
            os.killpg(firefox.pid, signal.SIGKILL)
        return json.loads(seen)

    def test_every_view_is_drawn(self):
        self.call("quarry", "--sweep", "large=2,3", "--warmup", 0, "--until", 450, "--html", "page.html")
        self.assertEqual(self.tour(self.folder / "page.html"),
                         {"errors": [], "charts": [True], "scenarios": ["large=2", "large=3"],
                          "clock": "Mon 1 Mar 2027 06:40",
                          "vehiclesInSight": 6, "hasTokens": True, "timeline": [True]})
