#include "wire.hpp"

#include <cmath>

namespace pucksim::detail {
namespace {

struct DeliveryHeader {
    /// The size of the whole delivery in bytes, including this header.
    std::size_t size;
    std::uint64_t ticket;
    std::uint64_t number;
    std::uint64_t fingerprint;
    std::size_t list;
    std::uint32_t doubtful;
    std::uint32_t is_piece;
};

/// A MetricName without its text.
struct MetricFields {
    bool is_output;
    Metric::Role role;
    Metric::Unit unit;
    LineKind line;
    std::uint32_t element_size;
    std::uint32_t row_size;
    bool hidden;
    bool has_options;
};

OutputOptions unpack_options(std::string_view& bytes) {
    const auto limit = [&] {
        const auto value = unpack<double>(bytes);
        return std::isnan(value) ? std::nullopt : std::optional{value};
    };
    return {unpack_all<std::string>(bytes), unpack_all<std::string>(bytes), limit(), limit()};
}

}  // namespace

void pack_options(std::string& bytes, const OutputOptions& options) {
    pack_all(bytes, options.label);
    pack_all(bytes, options.unit);
    for (const std::optional<double>& limit : {options.at_least, options.at_most})
        pack(bytes, limit.value_or(std::numeric_limits<double>::quiet_NaN()));
}

void divert_pieces(std::vector<Delivery>& deliveries, std::size_t first, const TakePiece& take) {
    const auto is_taken = [&](const Delivery& delivery) {
        if (delivery.is_piece && take) take(delivery);
        return delivery.is_piece;
    };
    deliveries.erase(
        std::remove_if(deliveries.begin() + static_cast<std::ptrdiff_t>(first), deliveries.end(), is_taken),
        deliveries.end());
}

void Packer::add(std::string& bytes, const Delivery& delivery) {
    const Replication& run = delivery.replication;
    const auto [list, is_new] = lists_.try_emplace(run.metrics, lists_.size());
    const std::size_t start = bytes.size();
    pack(bytes, DeliveryHeader{0, delivery.ticket, run.number, run.fingerprint, list->second, delivery.doubtful,
                               delivery.is_piece});
    pack_all(bytes, run.values);
    pack_all(bytes, run.error);
    pack_all(bytes, delivery.extra);
    if (is_new) {
        for (const MetricName& metric : *run.metrics) {
            pack(bytes, MetricFields{metric.is_output, metric.role, metric.unit, metric.line, metric.element_size,
                                     metric.row_size, metric.hidden, metric.options != nullptr});
            pack_all(bytes, metric.name);
            if (metric.options) pack_options(bytes, *metric.options);
        }
    }
    const std::size_t size = bytes.size() - start;
    std::memcpy(&bytes[start], &size, sizeof size);
}

void Unpacker::feed(std::string_view bytes, std::vector<Delivery>& deliveries) {
    std::string_view rest = pending_ += bytes;
    while (rest.size() >= sizeof(DeliveryHeader)) {
        std::string_view header = rest;
        const auto size = unpack<std::size_t>(header);
        if (rest.size() < size) break;
        deliveries.push_back(unpack_one(rest.substr(0, size)));
        rest.remove_prefix(size);
    }
    pending_.erase(0, pending_.size() - rest.size());
}

Delivery Unpacker::unpack_one(std::string_view bytes) {
    const auto header = unpack<DeliveryHeader>(bytes);
    Delivery delivery{
        header.ticket,
        {header.number, header.fingerprint, {}, unpack_all<std::vector<double>>(bytes), unpack_all<std::string>(bytes)},
        unpack_all<std::string>(bytes),
        header.doubtful != 0,
        header.is_piece != 0};
    if (header.list == lists_.size()) {
        const auto names = std::make_shared<std::vector<MetricName>>();
        names->reserve(delivery.replication.values.size());
        while (!bytes.empty()) {
            const auto [is_output, role, unit, line, element_size, row_size, hidden, has_options] =
                unpack<MetricFields>(bytes);
            names->push_back(
                {unpack_all<std::string>(bytes), is_output, role, unit, line, element_size, row_size, hidden});
            if (has_options) names->back().options = std::make_shared<OutputOptions>(unpack_options(bytes));
        }
        lists_.emplace_back(names);
    }
    delivery.replication.metrics = lists_[header.list];
    return delivery;
}

}  // namespace pucksim::detail
