// A QEMU plugin that counts the guest's instructions, and prints the total so far whenever the guest calls getsid.

#include <inttypes.h>
#include <stddef.h>
#include <stdio.h>

// The part of QEMU's plugin interface that is used here. No package has its header.
typedef struct { void *scoreboard; size_t offset; } counter;
void *qemu_plugin_scoreboard_new(size_t element_size);
uint64_t qemu_plugin_u64_sum(counter);
size_t qemu_plugin_tb_n_insns(const void *block);
void qemu_plugin_register_vcpu_tb_exec_inline_per_vcpu(void *block, int operation, counter, uint64_t operand);
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*)(uint64_t, void *));
void qemu_plugin_register_vcpu_syscall_cb(uint64_t id, void (*)(uint64_t, unsigned, int64_t));
int qemu_plugin_version = 5;

enum { INLINE_ADD = 0, GETSID = 156 };

static counter executed;

static void on_translation(uint64_t id, void *block) {
    qemu_plugin_register_vcpu_tb_exec_inline_per_vcpu(block, INLINE_ADD, executed, qemu_plugin_tb_n_insns(block));
}

static void on_system_call(uint64_t id, unsigned cpu, int64_t number) {
    if (number == GETSID) dprintf(1, "instructions %" PRIu64 "\n", qemu_plugin_u64_sum(executed));
}

int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv) {
    executed.scoreboard = qemu_plugin_scoreboard_new(sizeof(uint64_t));
    qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation);
    qemu_plugin_register_vcpu_syscall_cb(id, on_system_call);
    return 0;
}
