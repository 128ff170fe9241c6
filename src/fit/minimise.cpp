#include "minimise.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace pucksim::detail {
namespace {

constexpr int most_steps = 600;
constexpr int most_starts = 6;

struct Corner {
    Coordinates place;
    double cost;
};

Corner descend(const std::function<Corner(const Coordinates&)>& corner_at, const Corner& start, std::size_t coordinates,
               double size) {
    std::vector<Corner> corners{start};
    for (std::size_t i = 0; i < coordinates; ++i) {
        Coordinates place = start.place;
        place[i] += size;
        corners.push_back(corner_at(place));
    }
    const auto along = [&](Coordinates from, const Coordinates& to, double share) {
        for (std::size_t i = 0; i < coordinates; ++i) from[i] += share * (to[i] - from[i]);
        return from;
    };
    for (int step = 0;; ++step) {
        std::ranges::stable_sort(corners, {}, &Corner::cost);
        const Corner best = corners.front();
        Corner& worst = corners.back();
        if (step == most_steps || !(worst.cost - best.cost > 1e-14)) return best;
        Coordinates centre = best.place;
        for (std::size_t i = 1; i < coordinates; ++i)
            centre = along(centre, corners[i].place, 1 / static_cast<double>(i + 1));
        const Corner mirrored = corner_at(along(centre, worst.place, -1));
        if (mirrored.cost < best.cost) {
            const Corner further = corner_at(along(centre, worst.place, -2));
            worst = further.cost < mirrored.cost ? further : mirrored;
        } else if (mirrored.cost < corners[coordinates - 1].cost) {
            worst = mirrored;
        } else if (const Corner nearer = corner_at(along(centre, worst.place, mirrored.cost < worst.cost ? -0.5 : 0.5));
                   nearer.cost < std::min(mirrored.cost, worst.cost)) {
            worst = nearer;
        } else {
            for (Corner& corner : corners) corner = corner_at(along(best.place, corner.place, 0.5));
        }
    }
}

}  // namespace

Coordinates minimise(const std::function<double(const Coordinates&)>& cost, Coordinates start,
                     std::size_t coordinates) {
    const std::function corner_at = [&](const Coordinates& place) {
        const double value = cost(place);
        return Corner{place, std::isfinite(value) ? value : HUGE_VAL};
    };
    Corner best = corner_at(start);
    // The simplex can collapse before it reaches the minimum, so it is restarted until a restart gains nothing.
    for (int round = 0; round < most_starts; ++round) {
        const double before = best.cost;
        best = descend(corner_at, best, coordinates, round % 2 == 0 ? 0.3 : -0.3);
        if (round > 0 && !(before - best.cost > 1e-10)) break;
    }
    return best.place;
}

}  // namespace pucksim::detail
