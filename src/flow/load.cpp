#include <pucksim/flow/load.hpp>

#include "batch.hpp"
#include "bookkeeping.hpp"

namespace pucksim {

void detail::EndStay::operator()(Stay* stay) const { stay->end(); }

Load::Load(const LoadOptions& options, Site site) : options_(options) {
    if (options.length != 0) detail::require_positive("a load", "its length", options.length, site);
    detail::require_positive("a load", "its size", options.size, site);
}

Load::~Load() {
    while (batch_) {
        batch_->is_lost = std::uncaught_exceptions() > 0;
        split();
    }
}

int Load::count() const { return batch_ ? batch_->size : 1; }

int Load::server(Site site) const {
    if (server_ == 0)
        throw_model_error("this load has had no server with a number. Give its station {.numbered = true}", site);
    return server_;
}

void Load::leave() { stay_.reset(); }

void Load::split() {
    if (!batch_) return;
    batch_->is_split = true;
    while (!batch_->passengers.empty()) batch_->passengers.front().let_go();
    batch_ = std::exchange(batch_->inner, nullptr);
}

}  // namespace pucksim
