#include <pucksim/platform/sandbox.hpp>

#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <pucksim/platform/descriptors.hpp>

// A seccomp filter answers some system calls itself. It turns others into SIGSYS, whose handler imitates them
// harmlessly.
namespace pucksim::detail::sandbox {
namespace {

constexpr long pretended_calls[] = {
    SYS_unlinkat,  SYS_mkdirat,  SYS_linkat, SYS_symlinkat, SYS_mknodat,  SYS_truncate,    SYS_ftruncate, SYS_fallocate,
    SYS_fchmod,    SYS_fchmodat, SYS_fchown, SYS_fchownat,  SYS_setxattr, SYS_removexattr, SYS_utimensat, SYS_fsync,
    SYS_fdatasync,
#ifdef __x86_64__
    SYS_unlink,    SYS_mkdir,    SYS_rmdir,  SYS_link,      SYS_symlink,  SYS_mknod,       SYS_chmod,     SYS_chown,
#endif
};
constexpr long trapped_calls[] = {SYS_socket, SYS_renameat, SYS_renameat2,
#ifdef __x86_64__
                                  SYS_rename, SYS_creat
#endif
};
constexpr long missing_calls[] = {SYS_openat2, SYS_io_uring_setup};

/// A system call with this as its sixth argument passes the filters.
constexpr std::uint32_t bypass_token = 0x7075636b;
constexpr std::uint32_t writing_flags = O_WRONLY | O_RDWR | O_CREAT | O_TRUNC;

class Filter {
public:
    Filter() { answer_if(offsetof(seccomp_data, args[5]), bypass_token, SECCOMP_RET_ALLOW); }

    void answer(long call, std::uint32_t action) { answer_if(offsetof(seccomp_data, nr), call, action); }
    /// Traps the call if that argument has any of these bits, or, if `if_any` is false, if it has none of them.
    void trap(long call, std::size_t argument, std::uint32_t bits, bool if_any) {
        load(offsetof(seccomp_data, nr));
        add(BPF_JMP | BPF_JEQ, static_cast<std::uint32_t>(call), 0, 3);
        load(offsetof(seccomp_data, args) + argument * sizeof(std::uint64_t));
        add(BPF_JMP | BPF_JSET, bits, if_any ? 0 : 1, if_any ? 1 : 0);
        add(BPF_RET, SECCOMP_RET_TRAP);
    }
    void trap_opening(bool for_writing) {
        trap(SYS_openat, 2, writing_flags, for_writing);
#ifdef __x86_64__
        trap(SYS_open, 1, writing_flags, for_writing);
#endif
    }
    bool install() {
        add(BPF_RET, SECCOMP_RET_ALLOW);
        const sock_fprog program{size_, steps_.data()};
        return syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, &program) == 0;
    }

private:
    void add(std::uint16_t code, std::uint32_t value, std::uint8_t skip_if_so = 0, std::uint8_t skip_if_not = 0) {
        steps_.at(size_++) = {code, skip_if_so, skip_if_not, value};
    }
    void load(std::size_t place) { add(BPF_LD | BPF_ABS, static_cast<std::uint32_t>(place)); }
    void answer_if(std::size_t place, long value, std::uint32_t action) {
        load(place);
        add(BPF_JMP | BPF_JEQ, static_cast<std::uint32_t>(value), 0, 1);
        add(BPF_RET, action);
    }

    std::array<sock_filter, 128> steps_{};
    std::uint16_t size_ = 0;
};

/// Marks the files that were written, by a hash of the file name. A collision only makes `may_have_misled` more
/// cautious.
std::array<std::atomic<bool>, 4096> written_names;
std::atomic<bool> misled;
std::atomic<bool> watches_reading;
bool is_filtered = false;

std::atomic<bool>& was_written(std::string_view path) {
    return written_names[std::hash<std::string_view>{}(path.substr(path.rfind('/') + 1)) % written_names.size()];
}

// NOLINTNEXTLINE(performance-no-int-to-ptr): it comes from a register.
const char* path_at(long address) { return reinterpret_cast<const char*>(address); }

long note_writing(const char* path) {
    was_written(path) = true;
    // Reads are not trapped until now, because a trap kills any other program that the model runs.
    if (!watches_reading.exchange(true)) {
        Filter filter;
        filter.trap_opening(false);
        filter.install();
    }
    return 0;
}

long really_open(long folder, const char* path, long flags) {
    const long file = syscall(SYS_openat, folder, path, flags, 0600, 0, bypass_token);
    return file < 0 ? -errno : file;
}

long open_harmlessly(long folder, const char* path, long flags) {
    const bool reads = (flags & O_ACCMODE) != O_WRONLY;
    if ((flags & O_TMPFILE) == O_TMPFILE) return really_open(folder, path, flags);
    if ((flags & writing_flags) == 0) {
        if (was_written(path)) misled = true;
        return really_open(folder, path, flags);
    }
    note_writing(path);
    if (reads) misled = true;
    const long real = reads && (flags & O_TRUNC) == 0 ? really_open(folder, path, flags & O_CLOEXEC) : -1;
    return real >= 0 ? real : really_open(AT_FDCWD, "/dev/null", O_RDWR | (flags & O_CLOEXEC));
}

long stand_in_for(long call, const std::array<long, 4>& arguments) {
    if (call == SYS_openat) return open_harmlessly(arguments[0], path_at(arguments[1]), arguments[2]);
    if (call == SYS_renameat || call == SYS_renameat2) return note_writing(path_at(arguments[3]));
#ifdef __x86_64__
    if (call == SYS_open) return open_harmlessly(AT_FDCWD, path_at(arguments[0]), arguments[1]);
    if (call == SYS_creat) return open_harmlessly(AT_FDCWD, path_at(arguments[0]), O_WRONLY);
    if (call == SYS_rename) return note_writing(path_at(arguments[1]));
#endif
    misled = true;
    return call == SYS_read ? 0 : -EACCES;
}

void on_trapped_call(int, siginfo_t* info, void* context) {
    const int earlier_errno = errno;
    mcontext_t& machine = static_cast<ucontext_t*>(context)->uc_mcontext;
#ifdef __x86_64__
    auto& saved = machine.gregs;
    saved[REG_RAX] = stand_in_for(info->si_syscall, {saved[REG_RDI], saved[REG_RSI], saved[REG_RDX], saved[REG_R10]});
#else
    std::array<long, 4> arguments{};
    std::copy_n(machine.regs, arguments.size(), arguments.begin());
    machine.regs[0] = static_cast<unsigned long>(stand_in_for(info->si_syscall, arguments));
#endif
    errno = earlier_errno;
}

}  // namespace

bool is_complete() {
    static const bool has_filters = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0, nullptr) != 0 && errno == EFAULT;
    return has_filters;
}

void enter(const std::vector<int>& spared) {
    const auto is_spared = [&](int number) { return std::find(spared.begin(), spared.end(), number) != spared.end(); };
    for (const Descriptor& file : open_descriptors())
        if (!is_spared(file.number)) file.is_plain_file&& file.reads ? reopen_for_reading(file) : disconnect(file);
    const rlimit none{};
    setrlimit(RLIMIT_CORE, &none);
    std::signal(SIGPIPE, SIG_IGN);

    struct sigaction handler {};
    handler.sa_sigaction = on_trapped_call;
    handler.sa_flags = SA_SIGINFO | SA_ONSTACK;
    sigaction(SIGSYS, &handler, nullptr);
    sigaddset(&handler.sa_mask, SIGSYS);
    pthread_sigmask(SIG_UNBLOCK, &handler.sa_mask, nullptr);

    Filter filter;
    for (const long call : pretended_calls) filter.answer(call, SECCOMP_RET_ERRNO);
    for (const long call : missing_calls) filter.answer(call, SECCOMP_RET_ERRNO | ENOSYS);
    for (const long call : trapped_calls) filter.answer(call, SECCOMP_RET_TRAP);
    filter.trap_opening(true);
    if (!is_spared(STDIN_FILENO)) filter.trap(SYS_read, 0, ~0U, false);
    is_filtered = is_complete() && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && filter.install();
    if (is_filtered) return;
    rlimit descriptors{};
    getrlimit(RLIMIT_NOFILE, &descriptors);
    descriptors.rlim_cur = 0;
    setrlimit(RLIMIT_NOFILE, &descriptors);
}

bool may_have_misled() {
    rusage children{};
    getrusage(RUSAGE_CHILDREN, &children);
    return !is_filtered || misled || children.ru_minflt > 0;
}

}  // namespace pucksim::detail::sandbox
