// A plugin for QEMU 7 or 8 that counts ARM instructions: all, those for NEON, and prefetches.
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct { uint64_t all, neon, prefetches; } Counts;

void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*)(uint64_t, void *));
void qemu_plugin_register_vcpu_tb_exec_cb(void *block, void (*)(unsigned, void *), int, void *);
void qemu_plugin_register_atexit_cb(uint64_t id, void (*)(uint64_t, void *), void *);
size_t qemu_plugin_tb_n_insns(void *block);
void *qemu_plugin_tb_get_insn(void *block, size_t index);
const uint32_t *qemu_plugin_insn_data(void *instruction);

int qemu_plugin_version = 1;
static Counts total;

static void executed(unsigned cpu, void *data) {
    Counts *block = data;
    total.all += block->all;
    total.neon += block->neon;
    total.prefetches += block->prefetches;
}

static void translated(uint64_t id, void *block) {
    Counts *counts = calloc(1, sizeof(Counts));
    for (size_t index = 0; index < qemu_plugin_tb_n_insns(block); index++) {
        uint32_t code = *qemu_plugin_insn_data(qemu_plugin_tb_get_insn(block, index));
        counts->all++;
        counts->neon += (code & 0x9e000000) == 0x0e000000; // vector arithmetic, and no loads
        counts->prefetches += (code & 0xffc00000) == 0xf9800000;
    }
    qemu_plugin_register_vcpu_tb_exec_cb(block, executed, 0, counts);
}

static void ended(uint64_t id, void *data) {
    printf("%lu %lu %lu\n", total.all, total.neon, total.prefetches);
    fflush(stdout);
}

int qemu_plugin_install(uint64_t id, const void *info, int count, char **arguments) {
    qemu_plugin_register_vcpu_tb_trans_cb(id, translated);
    qemu_plugin_register_atexit_cb(id, ended, NULL);
    return 0;
}
