#include "guide.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace pucksim::detail::searching {
namespace {

constexpr std::size_t pool_size = 180;
constexpr std::size_t tried_in_pool = 20;
/// As shares of each range.
constexpr double first_reach = 0.4;
constexpr double last_reach = 0.1;
constexpr std::size_t draws_for_shortlist = 300;
constexpr std::size_t most_scouts = 4;
constexpr double least_distance_of_valleys = 0.2;

template <class Key>
std::size_t index_of_least(std::size_t count, Key key) {
    std::size_t best = 0;
    auto least = key(best);
    for (std::size_t i = 1; i < count; ++i)
        if (const auto value = key(i); value < least) std::tie(best, least) = std::pair{i, value};
    return best;
}

bool is_among(const std::vector<Candidate>& candidates, const Candidate& candidate) {
    return std::ranges::find(candidates, candidate) != candidates.end();
}

}  // namespace

Guide::Guide(const Space& space, Evidence& evidence, const FinalTest& test, Generator& generator, Candidate start)
    : space_(space),
      evidence_(evidence),
      test_(test),
      generator_(generator),
      leader_(std::move(start)),
      doubts_(evidence.surrogates().size()) {}

double Guide::error_of_test(std::size_t measure) const { return deviations_[measure] / std::sqrt(test_.runs); }

/// By how much a mean would fail the last test, on a scale that all limits share.
double Guide::excess(std::size_t measure, double value) const {
    const double unit = evidence_.surrogates()[measure].unit();
    // A surrogate is never exact, and a metric without noise may lie just on its limit.
    const double margin = deviations_[measure] > 0 ? test_.margin * error_of_test(measure) : -1e-3 * unit;
    return std::max(value + margin, 0.0) / unit;
}

Guide::Merit Guide::predicted(const Candidate& candidate, double caution) const {
    const std::vector<double> place = space_.coordinates_of(candidate);
    const std::vector<Surrogate>& surrogates = evidence_.surrogates();
    Merit merit{0, surrogates.front().mean_at(place)};
    for (std::size_t measure = 1; measure < surrogates.size(); ++measure)
        merit.first += excess(measure, surrogates[measure].mean_at(place) +
                                           caution * std::hypot(doubts_[measure], error_of_test(measure)));
    return merit;
}

/// A (1+1) evolution strategy on the surrogates' means, which stays near its start. It may cross a limit at first, by
/// less and less, or it would stick to the first edge that it met.
Candidate Guide::climb(Candidate from, double reach, double caution, std::size_t steps) {
    const Candidate start = from;
    const auto is_too_far = [&](const Candidate& to) {
        for (std::size_t i = 0; i < to.size(); ++i)
            if (const Variable& variable = space_.variables()[i];
                !variable.is_unordered() &&
                static_cast<double>(std::abs(to[i] - start[i])) > 1 + reach * static_cast<double>(variable.last()))
                return true;
        return false;
    };
    const double unit = evidence_.surrogates().front().unit();
    Merit merit = predicted(from, caution);
    std::pair best{merit, from};
    double stride = reach / 4;
    for (std::size_t step = 0; step < steps; ++step) {
        const double price = unit * std::pow(300.0, static_cast<double>(step) / static_cast<double>(steps)) / 3;
        const std::optional<Candidate> to = space_.near(from, stride, generator_);
        stride = std::max(0.95 * stride, 1e-5);
        if (!to) break;
        if (is_too_far(*to) || evidence_.is_spoilt(*to)) continue;
        const Merit there = predicted(*to, caution);
        if (there < best.first) best = {there, *to};
        if (!(there.second + price * there.first < merit.second + price * merit.first)) continue;
        std::tie(from, merit) = std::pair{*to, there};
        stride = std::min(1.4 * stride, reach);
    }
    return best.second;
}

void Guide::add_to_pool(const std::optional<Candidate>& candidate) {
    if (candidate && !evidence_.is_spoilt(*candidate) && !is_among(pool_, *candidate)) pool_.push_back(*candidate);
}

/// Climbs from the best candidates that lie far from the leader and from each other. One that stays far has found
/// another valley, which the surrogates would underrate until it has had some runs.
void Guide::send_scouts(const std::vector<std::pair<Merit, Candidate>>& tried, double reach, std::size_t steps) {
    std::vector<Candidate> taken{leader_};
    const auto is_apart = [&](const Candidate& candidate) {
        return std::ranges::all_of(taken, [&](const Candidate& other) {
            return space_.distance(candidate, other) > least_distance_of_valleys;
        });
    };
    for (std::size_t i = 0, climbs = 0; i < tried.size() && climbs < most_scouts; ++i) {
        if (!is_apart(tried[i].second)) continue;
        ++climbs;
        const Candidate end = climb(tried[i].second, reach, 0, steps);
        if (!is_apart(end)) continue;
        taken.push_back(end);
        if (const auto scout = space_.near(end, reach / 6, generator_); scout && !evidence_.has_tried(*scout))
            scouts_.push_back(*scout);
    }
}

void Guide::fill_pool(double progress) {
    std::vector<std::pair<Merit, Candidate>> tried;
    for (const Candidate& candidate : evidence_.in_view()) tried.emplace_back(predicted(candidate, 0), candidate);
    std::ranges::sort(tried);
    pool_.clear();
    add_to_pool(leader_);
    for (std::size_t i = 0; i < std::min(tried.size(), tried_in_pool); ++i) add_to_pool(tried[i].second);
    const auto one_of_the_better = [&] {
        return tried.empty() ? leader_ : tried[generator_() % (tried.size() / 3 + 1)].second;
    };

    const double reach = first_reach * std::pow(last_reach / first_reach, progress);
    const std::size_t steps = (60 + 20 * std::min<std::size_t>(space_.size(), 30)) * (progress < 1 ? 1 : 4);
    std::vector<Candidate> optima{climb(leader_, reach, 0, steps), climb(one_of_the_better(), reach, 0, steps / 2)};
    // A last selection needs some that are bolder than the leader, and some that are sure to meet the limits.
    if (deviations_.size() > 1)
        for (const double caution :
             progress < 1 ? std::vector{-1.0, 1.0} : std::vector{-1.0, -0.5, 0.5, 1.0, 1.5, 2.0, 3.0, 5.0, 9.0})
            optima.push_back(climb(optima.front(), reach / 2, caution, steps / 2));
    for (const Candidate& optimum : optima) add_to_pool(optimum);
    challenger_ = optima.front();
    scouts_.clear();
    if (progress < 0.7) send_scouts(tried, reach, steps / 3);

    for (std::size_t tries = 0; tries < 2 * pool_size && pool_.size() < pool_size; ++tries) {
        const double kind = generator_.uniform();
        if (kind < 0.2 * (1 - progress))
            add_to_pool(space_.near(one_of_the_better(), 2 * reach, generator_));
        else
            add_to_pool(space_.near(kind < 0.6 ? optima.front() : optima[generator_() % optima.size()],
                                    reach * std::pow(0.03, std::pow(generator_.uniform(), 2)), generator_));
    }
}

Guide::Merit Guide::merit_in(const Figures& figures, std::size_t member) const {
    Merit merit{0, figures.front()[member]};
    for (std::size_t measure = 1; measure < figures.size(); ++measure)
        merit.first += excess(measure, figures[measure][member]);
    return merit;
}

/// A newcomer must be better by a part of the uncertainty of its lead, since the best of many guesses is too hopeful.
void Guide::elect_leader() {
    Figures cautious;
    for (const auto& [means, covariance, unit] : beliefs_) {
        std::vector<double>& values = cautious.emplace_back(means);
        for (std::size_t i = 0; i < values.size(); ++i)
            values[i] +=
                0.3 * unit * std::sqrt(std::max(covariance(i, i) + covariance(0, 0) - 2 * covariance(i, 0), 0.0));
    }
    const std::size_t best = index_of_least(pool_.size(), [&](std::size_t i) {
        return std::pair{!evidence_.has_tried(pool_[i]), merit_in(cautious, i)};
    });
    leader_ = pool_[best];
    for (std::size_t measure = 0; measure < beliefs_.size(); ++measure)
        doubts_[measure] = beliefs_[measure].unit * std::sqrt(std::max(beliefs_[measure].covariance(best, best), 0.0));
}

bool Guide::reconsider(double progress) {
    fit();
    fill_pool(progress);
    return judge_pool();
}

bool Guide::reconsider_the_tried() {
    fit();
    pool_ = evidence_.in_view();
    add_to_pool(leader_);
    return judge_pool();
}

void Guide::fit() {
    evidence_.fit(leader_);
    deviations_.clear();
    for (std::size_t measure = 0; measure < doubts_.size(); ++measure)
        deviations_.push_back(evidence_.deviation(measure));
}

bool Guide::judge_pool() {
    if (pool_.empty()) return false;
    std::vector<std::vector<double>> places;
    for (const Candidate& candidate : pool_) places.push_back(space_.coordinates_of(candidate));
    beliefs_.clear();
    roots_.clear();
    for (const Surrogate& surrogate : evidence_.surrogates())
        roots_.emplace_back(beliefs_.emplace_back(surrogate.belief_at(places)).covariance);
    elect_leader();
    return true;
}

Guide::Figures Guide::draw(double boldness) {
    Figures figures;
    for (std::size_t measure = 0; measure < beliefs_.size(); ++measure) {
        std::vector<double> values(pool_.size());
        for (double& value : values) value = boldness * beliefs_[measure].unit * Normal{0, 1}(generator_);
        values = roots_[measure].times(std::move(values));
        for (std::size_t i = 0; i < values.size(); ++i) values[i] += beliefs_[measure].means[i];
        figures.push_back(std::move(values));
    }
    return figures;
}

Guide::Choice Guide::choose(std::size_t count) {
    Choice choice{{leader_}, scouts_};
    if (challenger_ != leader_ && count > 1 && !evidence_.is_spoilt(challenger_))
        choice.promising.push_back(challenger_);
    std::erase(choice.long_shots, leader_);
    std::erase(choice.long_shots, challenger_);
    choice.long_shots.resize(std::min(choice.long_shots.size(), count / 3));
    const auto has_room = [&] { return choice.promising.size() + choice.long_shots.size() < count; };
    const auto is_chosen = [&](const Candidate& candidate) {
        return is_among(choice.promising, candidate) || is_among(choice.long_shots, candidate);
    };
    const auto best_in = [&](const Figures& figures, const auto& is_left_out) -> const Candidate& {
        return pool_[index_of_least(pool_.size(), [&](std::size_t i) {
            return std::pair{is_left_out(pool_[i]), merit_in(figures, i)};
        })];
    };
    // Draws that find nobody new grow bolder, as a surrogate may be too sure of itself.
    const bool is_noisy = evidence_.is_noisy();
    for (std::size_t tries = 0; tries < 6 * count && has_room(); ++tries) {
        const double boldness = 1 + static_cast<double>(tries) / static_cast<double>(3 * count);
        const Candidate& best = best_in(draw(boldness), [](const Candidate&) { return false; });
        if (!is_chosen(best) && (is_noisy || !evidence_.has_tried(best))) choice.promising.push_back(best);
    }
    const auto is_old = [&](const Candidate& candidate) {
        return evidence_.has_tried(candidate) || is_chosen(candidate);
    };
    while (has_room() && !std::ranges::all_of(pool_, is_old)) choice.long_shots.push_back(best_in(draw(3), is_old));
    return choice;
}

std::vector<Candidate> Guide::shortlist(std::size_t count) {
    // In each draw, a member is worth its cost if it passes the last test. To have no answer is far worse than any.
    const Surrogate::Belief& costs = beliefs_.front();
    const double no_answer = std::ranges::max(costs.means) + 10 * costs.unit;
    Figures worths;
    for (std::size_t i = 0; i < draws_for_shortlist; ++i) {
        Figures figures = draw(1);
        for (std::size_t measure = 1; measure < figures.size(); ++measure) {
            // The luck of the test itself. Now and then it is far worse, as a long tail can make it, which earns a safe
            // candidate its place.
            const double luck = error_of_test(measure) *
                                (Normal{0.3, 1.2}(generator_) + (i % 30 == 0 ? static_cast<double>(i) / 30 : 0));
            for (double& value : figures[measure]) value += luck;
        }
        std::vector<double>& worth = worths.emplace_back();
        for (std::size_t member = 0; member < pool_.size(); ++member) {
            const auto [over, cost] = merit_in(figures, member);
            worth.push_back(over > 0 ? no_answer + over * costs.unit : cost);
        }
    }
    // The leader has a place. The others are taken greedily, and then each is chosen again in view of the rest.
    std::vector<std::size_t> members{static_cast<std::size_t>(std::ranges::find(pool_, leader_) - pool_.begin())};
    count = std::min(count, pool_.size());
    for (std::size_t turn = 0; turn < 2 * (count - 1); ++turn) {
        if (members.size() == count) members.erase(members.begin() + 1);
        std::vector<std::tuple<bool, double, double>> totals(pool_.size());
        for (const std::vector<double>& worth : worths) {
            double so_far = Range::unbounded;
            for (const std::size_t member : members) so_far = std::min(so_far, worth[member]);
            for (std::size_t i = 0; i < totals.size(); ++i) std::get<1>(totals[i]) += std::min(so_far, worth[i]);
        }
        for (std::size_t i = 0; i < totals.size(); ++i) std::get<2>(totals[i]) = worths.front()[i];
        for (const std::size_t member : members) std::get<0>(totals[member]) = true;
        members.push_back(static_cast<std::size_t>(std::ranges::min_element(totals) - totals.begin()));
    }
    if (beliefs_.size() > 1)
        std::ranges::stable_sort(members, {}, [&](std::size_t member) { return costs.means[member]; });
    std::vector<Candidate> chosen;
    chosen.reserve(members.size());
    for (const std::size_t member : members) chosen.push_back(pool_[member]);
    return chosen;
}

}  // namespace pucksim::detail::searching
