// The page of `pucksim fit --html`. Its plots are SVG, so it needs no script.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ostream>

#include <pucksim/text/one_line.hpp>

#include "fit.hpp"

namespace pucksim::detail {
namespace {

constexpr std::string_view page_head = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<style>
:root { color-scheme: light dark; }
body { max-width: 1100px; margin: 24px auto; padding: 0 16px; font: 14px/1.45 system-ui, sans-serif; }
pre { padding: 12px; background: #8882; border-radius: 6px; white-space: pre-wrap; font-size: 12px; }
svg { width: 100%; max-width: 520px; margin-right: 16px; }
text { font-size: 11px; fill: currentColor; }
path { fill: none; stroke: #8884; }
path.line { stroke: #cf7208; stroke-width: 2; }
rect, circle { fill: #3b7be0; fill-opacity: 0.65; }
summary { cursor: pointer; margin: 6px 0; }
</style>
)";

std::string escaped(std::string_view text) {
    std::string safe;
    for (const char letter : text) safe += letter == '<' ? "&lt;" : (letter == '&' ? "&amp;" : std::string{letter});
    return safe;
}

struct Axis {
    /// Multiples of 1, 2 or 5 times a power of ten.
    std::vector<double> ticks() const {
        const double power = std::pow(10, std::floor(std::log10((high - low) / 4)));
        const double rough = (high - low) / 4 / power;
        const double step = power * (rough < 1.5 ? 1 : (rough < 4 ? 2 : 5));
        std::vector<double> values;
        for (int i = 0; i < 12; ++i)
            if (const double tick = (std::ceil(low / step) + i) * step; tick <= high) values.push_back(tick);
        return values;
    }
    double share_of(double value) const { return std::clamp((value - low) / (high - low), 0.0, 1.0); }

    std::string title;
    double low;
    double high;
};

class Plot {
public:
    Plot(Axis across, Axis up) : across_(std::move(across)), up_(std::move(up)) {
        label(60, 14, "start", up_.title);
        label(285, 314, "middle", across_.title);
        for (const double tick : up_.ticks()) {
            marks_ += fmt::format(R"(<path d="M60 {:.1f}h450"/>)", y(tick));
            label(54, y(tick) + 4, "end", fmt::format("{:.10g}", tick));
        }
    }

    void ticks_across() {
        for (const double tick : across_.ticks()) tick_across(tick, fmt::format("{:.10g}", tick));
    }
    void tick_across(double at, const std::string& text) {
        marks_ += fmt::format(R"(<path d="M{:.1f} 24v260"/>)", x(at));
        label(x(at), 297, "middle", text);
    }
    void bar(double from, double to, double height) {
        marks_ += fmt::format(R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}"/>)", x(from), y(height),
                              0.95 * (x(to) - x(from)), y(0) - y(height));
    }
    void dot(double across, double up) {
        marks_ += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="2.5"/>)", x(across), y(up));
    }
    void line_to(double across, double up) {
        line_ += fmt::format("{}{:.1f} {:.1f}", line_.empty() ? 'M' : 'L', x(across), y(up));
    }
    std::string svg() const {
        return fmt::format(
            R"(<svg viewBox="0 0 530 320" role="img" aria-label="{}">{}<path class="line" d="{}"/></svg>)", up_.title,
            marks_, line_);
    }

private:
    double x(double value) const { return 60 + 450 * across_.share_of(value); }
    double y(double value) const { return 280 - 256 * up_.share_of(value); }
    void label(double left, double top, const char* anchor, const std::string& text) {
        marks_ += fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", left, top, anchor, text);
    }

    Axis across_;
    Axis up_;
    std::string marks_;
    std::string line_;
};

/// The quantiles of the values at even steps of probability, up to the greatest finished value.
std::vector<std::pair<double, double>> observed_quantiles(const FittedValues& fits) {
    const std::size_t points = std::min<std::size_t>(fits.count, 200);
    std::vector<std::pair<double, double>> quantiles;
    for (std::size_t i = 0; i < points; ++i) {
        const double share = (static_cast<double>(i) + 0.5) / static_cast<double>(points);
        const double value = quantile_of(fits.observed, share);
        if (fits.unfinished > 0 && fits.observed(value) == 1) break;
        quantiles.emplace_back(share, value);
    }
    return quantiles;
}

/// Each bar is a whole number of rounding steps wide. Otherwise some bars would be taller only because they held one
/// more step.
std::string density_plot(const FittedValues& fits, const FamilyFit& fit, double least, double most) {
    double width = (most - least) / std::clamp(std::round(std::sqrt(static_cast<double>(fits.count))), 5.0, 40.0);
    if (fits.step > 0) width = fits.step * std::ceil(width / fits.step);
    const double low = least - std::max(fits.step / 2, width * 1e-6);
    const int bars = static_cast<int>(std::ceil((most - low) / width - 1e-3));
    const auto density = [&](const CumulativeShare& curve, double from) {
        return (curve(from + width) - curve(from)) / width;
    };
    double tallest = 0;
    for (int i = 0; i < bars; ++i)
        tallest =
            std::max({tallest, density(fits.observed, low + i * width), density(fit.cumulative, low + i * width)});
    Plot plot{{"value", low, low + bars * width},
              {"Density of the values (bars) and of the fit (line)", 0, 1.05 * tallest}};
    plot.ticks_across();
    for (int i = 0; i < bars; ++i) {
        const double from = low + i * width;
        plot.bar(from, from + width, density(fits.observed, from));
        plot.line_to(from + width / 2, density(fit.cumulative, from));
    }
    return plot.svg();
}

std::string plots_of(const FittedValues& fits) {
    const auto quantiles = observed_quantiles(fits);
    if (fits.fits.empty() || quantiles.empty()) return {};
    const double least = quantiles.front().second;
    const double most = std::max(quantiles.back().second, least + fits.step);
    if (!(most > least)) return {};
    std::string html;
    for (const FamilyFit& fit : fits.fits) {
        const double low = std::min(least, quantile_of(fit.cumulative, quantiles.front().first));
        const double high = std::max(most, quantile_of(fit.cumulative, quantiles.back().first));
        Plot pairs{{"quantile of the fit", low, high}, {"Q-Q plot: quantile of the values", low, high}};
        pairs.ticks_across();
        for (const auto& [share, value] : quantiles) pairs.dot(quantile_of(fit.cumulative, share), value);
        for (const double end : {low, high}) pairs.line_to(end, end);
        html += fmt::format("<details{}><summary><code>{}</code>{}</summary>{}{}</details>\n",
                            &fit - fits.fits.data() < 2 ? " open" : "", fit.distribution().code(),
                            fit.rejected() ? " (rejected)" : "", density_plot(fits, fit, least, most), pairs.svg());
    }
    return html;
}

std::string plots_of(const ArrivalFit& fit) {
    double highest = 0;
    for (const auto& period : fit.periods) highest = std::max(highest, period.per_hour());
    Plot plot{{"", 0, static_cast<double>(fit.periods.size())}, {"Arrivals per hour", 0, 1.05 * highest}};
    const std::size_t apart = std::max<std::size_t>(fit.periods.size() / (fit.is_weekly ? 7 : 8), 1);
    for (std::size_t i = 0; i < fit.periods.size(); ++i) {
        const auto from = static_cast<double>(i);
        if (i % apart == 0) plot.tick_across(from, fit.start_of(i));
        plot.bar(from, from + 1, fit.periods[i].per_hour());
    }
    return plot.svg();
}

}  // namespace

void write_fit_page(std::ostream& out, const FittedColumn& column) {
    const std::string title = escaped(one_line(column.title));
    // The summary marks the file as ours, which lets a later fit replace it.
    out << page_head << "<title>" << title << "</title></head><body><h1>" << title << "</h1>\n"
        << "<details><summary>Made with pucksim, by maximum likelihood</summary>A fit is good if its line follows the "
           "bars, and the dots of its Q-Q plot lie on the diagonal.</details>\n";
    for (const std::string& note : column.notes) out << "<p>" << escaped(one_line(note)) << "</p>\n";
    for (const FittedGroup& group : column.groups) {
        if (&group != &column.groups.front()) out << "<h2>" << escaped(one_line(group.name)) << "</h2>\n";
        out << "<pre>" << escaped(group.text()) << "</pre>\n"
            << std::visit([](const auto& result) { return plots_of(result); }, group.result);
    }
    out << "</body></html>\n";
}

}  // namespace pucksim::detail
