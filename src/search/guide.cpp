#include "guide.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace pucksim::detail::searching {
namespace {

constexpr std::size_t pool_size = 180;
constexpr std::size_t tried_in_pool = 20;
/// The reach at the start and at the end of a search, as a share of each variable's range.
constexpr double first_reach = 0.4;
constexpr double last_reach = 0.1;
constexpr std::size_t draws_for_shortlist = 300;
constexpr std::size_t most_valleys = 4;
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
      leader_errors_(evidence.surrogates().size()) {}

double Guide::error_of_test(std::size_t measure) const { return deviations_[measure] / std::sqrt(test_.runs); }

/// By how much a mean would fail the final test of its limit, scaled so that different limits can be added up.
double Guide::excess(std::size_t measure, double value) const {
    const double unit = evidence_.surrogates()[measure].unit();
    // A metric without noise gets a small tolerance, since it may lie exactly on its limit and a surrogate is never
    // exact.
    const double margin = deviations_[measure] > 0 ? test_.margin * error_of_test(measure) : -1e-3 * unit;
    return std::max(value + margin, 0.0) / unit;
}

Guide::Score Guide::predicted(const Candidate& candidate, double caution) const {
    const std::vector<double> place = space_.coordinates_of(candidate);
    const std::vector<Surrogate>& surrogates = evidence_.surrogates();
    Score score{0, surrogates.front().mean_at(place)};
    for (std::size_t measure = 1; measure < surrogates.size(); ++measure)
        score.first += excess(measure, surrogates[measure].mean_at(place) +
                                           caution * std::hypot(leader_errors_[measure], error_of_test(measure)));
    return score;
}

/// Finds a local optimum of the surrogates' means within `reach` of the start, by a (1+1) evolution strategy. The
/// penalty for exceeding a limit starts low and rises, or the climb would stick at the first limit that it met.
/// `caution` is a further margin on the limits, in standard errors.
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
    Score score = predicted(from, caution);
    std::pair best{score, from};
    double stride = reach / 4;
    for (std::size_t step = 0; step < steps; ++step) {
        const double price = unit * std::pow(300.0, static_cast<double>(step) / static_cast<double>(steps)) / 3;
        const std::optional<Candidate> to = space_.near(from, stride, generator_);
        stride = std::max(0.95 * stride, 1e-5);
        if (!to) break;
        if (is_too_far(*to) || evidence_.is_unusable(*to)) continue;
        const Score there = predicted(*to, caution);
        if (there < best.first) best = {there, *to};
        if (!(there.second + price * there.first < score.second + price * score.first)) continue;
        std::tie(from, score) = std::pair{*to, there};
        stride = std::min(1.4 * stride, reach);
    }
    return best.second;
}

void Guide::add_to_pool(const std::optional<Candidate>& candidate) {
    if (candidate && !evidence_.is_unusable(*candidate) && !is_among(pool_, *candidate)) pool_.push_back(*candidate);
}

/// Climbs from the best candidates that lie far from the leader and from each other. A climb that ends far away has
/// found another valley, or local optimum, which the surrogates would underrate until it has had some runs.
void Guide::find_other_valleys(const std::vector<std::pair<Score, Candidate>>& tried, double reach, std::size_t steps) {
    std::vector<Candidate> taken{leader_};
    const auto is_apart = [&](const Candidate& candidate) {
        return std::ranges::all_of(taken, [&](const Candidate& other) {
            return space_.distance(candidate, other) > least_distance_of_valleys;
        });
    };
    for (std::size_t i = 0, climbs = 0; i < tried.size() && climbs < most_valleys; ++i) {
        if (!is_apart(tried[i].second)) continue;
        ++climbs;
        const Candidate end = climb(tried[i].second, reach, 0, steps);
        if (!is_apart(end)) continue;
        taken.push_back(end);
        if (const auto distant = space_.near(end, reach / 6, generator_); distant && !evidence_.has_tried(*distant))
            distant_.push_back(*distant);
    }
}

void Guide::fill_pool(double progress) {
    std::vector<std::pair<Score, Candidate>> tried;
    for (const Candidate& candidate : evidence_.fitted_candidates())
        tried.emplace_back(predicted(candidate, 0), candidate);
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
    // The final selection needs some candidates that are closer to the limits than the leader, and some that surely
    // meet them.
    if (deviations_.size() > 1)
        for (const double caution :
             progress < 1 ? std::vector{-1.0, 1.0} : std::vector{-1.0, -0.5, 0.5, 1.0, 1.5, 2.0, 3.0, 5.0, 9.0})
            optima.push_back(climb(optima.front(), reach / 2, caution, steps / 2));
    for (const Candidate& optimum : optima) add_to_pool(optimum);
    challenger_ = optima.front();
    distant_.clear();
    if (progress < 0.7) find_other_valleys(tried, reach, steps / 3);

    for (std::size_t tries = 0; tries < 2 * pool_size && pool_.size() < pool_size; ++tries) {
        const double kind = generator_.uniform();
        if (kind < 0.2 * (1 - progress))
            add_to_pool(space_.near(one_of_the_better(), 2 * reach, generator_));
        else
            add_to_pool(space_.near(kind < 0.6 ? optima.front() : optima[generator_() % optima.size()],
                                    reach * std::pow(0.03, std::pow(generator_.uniform(), 2)), generator_));
    }
}

Guide::Score Guide::score_in(const Figures& figures, std::size_t member) const {
    Score score{0, figures.front()[member]};
    for (std::size_t measure = 1; measure < figures.size(); ++measure)
        score.first += excess(measure, figures[measure][member]);
    return score;
}

/// A new leader must be ahead by a part of the uncertainty of its lead, since the best of many estimates is optimistic.
void Guide::choose_leader() {
    Figures cautious;
    for (const auto& [means, covariance, unit] : beliefs_) {
        std::vector<double>& values = cautious.emplace_back(means);
        for (std::size_t i = 0; i < values.size(); ++i)
            values[i] +=
                0.3 * unit * std::sqrt(std::max(covariance(i, i) + covariance(0, 0) - 2 * covariance(i, 0), 0.0));
    }
    const std::size_t best = index_of_least(pool_.size(), [&](std::size_t i) {
        return std::pair{!evidence_.has_tried(pool_[i]), score_in(cautious, i)};
    });
    leader_ = pool_[best];
    for (std::size_t measure = 0; measure < beliefs_.size(); ++measure)
        leader_errors_[measure] =
            beliefs_[measure].unit * std::sqrt(std::max(beliefs_[measure].covariance(best, best), 0.0));
}

bool Guide::update(double progress) {
    fit();
    fill_pool(progress);
    return evaluate_pool();
}

bool Guide::update_with_tried_only() {
    fit();
    pool_ = evidence_.fitted_candidates();
    add_to_pool(leader_);
    return evaluate_pool();
}

void Guide::fit() {
    evidence_.fit(leader_);
    deviations_.clear();
    for (std::size_t measure = 0; measure < leader_errors_.size(); ++measure)
        deviations_.push_back(evidence_.deviation(measure));
}

bool Guide::evaluate_pool() {
    if (pool_.empty()) return false;
    std::vector<std::vector<double>> places;
    for (const Candidate& candidate : pool_) places.push_back(space_.coordinates_of(candidate));
    beliefs_.clear();
    covariance_roots_.clear();
    for (const Surrogate& surrogate : evidence_.surrogates())
        covariance_roots_.emplace_back(beliefs_.emplace_back(surrogate.belief_at(places)).covariance);
    choose_leader();
    return true;
}

Guide::Figures Guide::draw(double boldness) {
    Figures figures;
    for (std::size_t measure = 0; measure < beliefs_.size(); ++measure) {
        std::vector<double> values(pool_.size());
        for (double& value : values) value = boldness * beliefs_[measure].unit * Normal{0, 1}(generator_);
        values = covariance_roots_[measure].times(std::move(values));
        for (std::size_t i = 0; i < values.size(); ++i) values[i] += beliefs_[measure].means[i];
        figures.push_back(std::move(values));
    }
    return figures;
}

Guide::Choice Guide::choose(std::size_t count) {
    Choice choice{{leader_}, distant_};
    if (challenger_ != leader_ && count > 1 && !evidence_.is_unusable(challenger_))
        choice.promising.push_back(challenger_);
    std::erase(choice.exploratory, leader_);
    std::erase(choice.exploratory, challenger_);
    choice.exploratory.resize(std::min(choice.exploratory.size(), count / 3));
    const auto has_room = [&] { return choice.promising.size() + choice.exploratory.size() < count; };
    const auto is_chosen = [&](const Candidate& candidate) {
        return is_among(choice.promising, candidate) || is_among(choice.exploratory, candidate);
    };
    const auto best_in = [&](const Figures& figures, const auto& is_left_out) -> const Candidate& {
        return pool_[index_of_least(pool_.size(), [&](std::size_t i) {
            return std::pair{is_left_out(pool_[i]), score_in(figures, i)};
        })];
    };
    // Later draws have a larger variance, so that new candidates are found even if a surrogate is overconfident.
    const bool is_noisy = evidence_.is_noisy();
    for (std::size_t tries = 0; tries < 6 * count && has_room(); ++tries) {
        const double boldness = 1 + static_cast<double>(tries) / static_cast<double>(3 * count);
        const Candidate& best = best_in(draw(boldness), [](const Candidate&) { return false; });
        if (!is_chosen(best) && (is_noisy || !evidence_.has_tried(best))) choice.promising.push_back(best);
    }
    const auto is_old = [&](const Candidate& candidate) {
        return evidence_.has_tried(candidate) || is_chosen(candidate);
    };
    while (has_room() && !std::ranges::all_of(pool_, is_old)) choice.exploratory.push_back(best_in(draw(3), is_old));
    return choice;
}

std::vector<Candidate> Guide::shortlist(std::size_t count) {
    // In each draw, a member of the pool is valued at its cost if it passes the final test. Failing is valued far worse
    // than any cost.
    const Surrogate::Belief& costs = beliefs_.front();
    const double no_answer = std::ranges::max(costs.means) + 10 * costs.unit;
    Figures worths;
    for (std::size_t i = 0; i < draws_for_shortlist; ++i) {
        Figures figures = draw(1);
        for (std::size_t measure = 1; measure < figures.size(); ++measure) {
            // This is the sampling error of the final test. In a few draws it is made far worse, as a long-tailed
            // metric can make it, so that a candidate with a safe margin gets onto the shortlist.
            const double luck = error_of_test(measure) *
                                (Normal{0.3, 1.2}(generator_) + (i % 30 == 0 ? static_cast<double>(i) / 30 : 0));
            for (double& value : figures[measure]) value += luck;
        }
        std::vector<double>& worth = worths.emplace_back();
        for (std::size_t member = 0; member < pool_.size(); ++member) {
            const auto [over, cost] = score_in(figures, member);
            worth.push_back(over > 0 ? no_answer + over * costs.unit : cost);
        }
    }
    // The leader is always included. The others are added greedily, and then each is chosen again given the rest.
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
