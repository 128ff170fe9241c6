#include "wire.hpp"

namespace pucksim::detail {
namespace {

struct DeliveryHeader {
    /// In bytes, with this header.
    std::size_t size;
    std::uint64_t ticket;
    std::uint64_t number;
    std::uint64_t fingerprint;
    std::size_t list;
    std::size_t doubtful;
};

/// A MetricName without its text.
struct Meaning {
    bool is_output;
    Metric::Role role;
    Metric::Unit unit;
    LineKind line;
    std::uint32_t element_size;
};

}  // namespace

void Packer::add(std::string& bytes, const Delivery& delivery) {
    const Replication& run = delivery.replication;
    const auto [list, is_new] = lists_.try_emplace(run.metrics, lists_.size());
    const std::size_t start = bytes.size();
    pack(bytes, DeliveryHeader{0, delivery.ticket, run.number, run.fingerprint, list->second, delivery.doubtful});
    pack_all(bytes, run.values);
    pack_all(bytes, run.error);
    pack_all(bytes, delivery.extra);
    if (is_new) {
        for (const MetricName& metric : *run.metrics) {
            pack(bytes, Meaning{metric.is_output, metric.role, metric.unit, metric.line, metric.element_size});
            pack_all(bytes, metric.name);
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
        header.doubtful != 0};
    if (header.list == lists_.size()) {
        const auto names = std::make_shared<std::vector<MetricName>>();
        names->reserve(delivery.replication.values.size());
        while (!bytes.empty()) {
            const auto [is_output, role, unit, line, element_size] = unpack<Meaning>(bytes);
            names->push_back({unpack_all<std::string>(bytes), is_output, role, unit, line, element_size});
        }
        lists_.emplace_back(names);
    }
    delivery.replication.metrics = lists_[header.list];
    return delivery;
}

}  // namespace pucksim::detail
