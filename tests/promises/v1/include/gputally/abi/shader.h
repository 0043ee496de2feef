/* Static shader profiling: reading what a compiler made of a shader, without running it.
 *
 * The host runs the Vulkan driver's compiler in a child process, and owns the analysis: loops, live
 * registers and dependencies. A plugin says which driver to run, describes its instruction set as
 * tables, turns the driver's output into blocks and instructions, and knows the rules of occupancy.
 * docs/shaders.md is the guide. */
#ifndef GPUTALLY_ABI_SHADER_H
#define GPUTALLY_ABI_SHADER_H

#include <gputally/abi/adapters.h>

GTALLY_BEGIN_DECLS

#define GTALLY_EXT_SHADER "gtally.shader/1"

/* For a count that nobody knows, and an index that refers to nothing. */
#define GTALLY_NONE UINT32_MAX

/* What a shader can run short of. */
typedef uint32_t gtally_shader_resource;
enum {
    GTALLY_RESOURCE_VECTOR_REGISTERS = 0, /* 32 bits for each thread */
    GTALLY_RESOURCE_SCALAR_REGISTERS = 1, /* 32 bits for each wave */
    GTALLY_RESOURCE_SHARED_BYTES = 2,     /* for each workgroup */
    GTALLY_RESOURCE_WORKGROUPS = 3,       /* only whole ones are resident, and only so many */
    GTALLY_RESOURCE_COUNT = 4
};

/* An id is an index into its table. */
typedef uint32_t gtally_isa_table;
enum {
    GTALLY_ISA_CATEGORIES = 0,
    GTALLY_ISA_INSTRUCTION_TYPES = 1,
    GTALLY_ISA_REGISTER_TYPES = 2,
    GTALLY_ISA_BRANCH_TYPES = 3,
    GTALLY_ISA_DEPENDENCY_TYPES = 4, /* at most 32, of which the first is the one below */
    GTALLY_ISA_TABLE_COUNT = 5
};

enum { GTALLY_DEPENDS_ON_REGISTER = 0 }; /* it reads what the other instruction wrote */

typedef struct gtally_isa_entry {
    const char *name;
    const char *description; /* may be NULL */
    /* For an instruction type: its category, and an estimate of its latency; 0 if that varies. */
    uint32_t category;
    uint32_t cycles;
    /* For a register type: a register's name is `prefix` and its ordinal or, without a prefix, one
     * of the NULL-terminated `names`. It draws on `resource`, which may be GTALLY_NONE. */
    const char *prefix;
    const char *const *names;
    gtally_shader_resource resource;
} gtally_isa_entry;

typedef struct gtally_isa {
    uint32_t struct_size;
    const char *name; /* of the instruction set: "RDNA 3", "SPIR-V" */
    const char *url;  /* of its manual */
    /* The driver's internal representation that holds the code. NULL: the shader's SPIR-V. */
    const char *representation;
    const gtally_isa_entry *entries[GTALLY_ISA_TABLE_COUNT];
    uint32_t entry_counts[GTALLY_ISA_TABLE_COUNT];
} gtally_isa;

typedef struct gtally_shader_target {
    uint32_t struct_size;
    /* Of an adapter's plugins, the host uses the one with the highest. 0: it suits any GPU. */
    uint32_t rank;
    const char *vendor;
    const char *family;      /* "gfx11" */
    const char *family_name; /* "RDNA 3" */
    const char *chip;        /* "gfx1100"; may be NULL */
    const char *isa_url;
    /* NULL if the vendor's code cannot be had. The listing is then the "vulkan" target's. */
    const gtally_isa *isa;
    const char *resource_names[GTALLY_RESOURCE_COUNT]; /* plural: "VGPRs", "bytes of LDS" */
    const char *wave_name;                             /* singular: "wave", "warp" */
    const char *unit_name;                             /* what holds them: "SIMD", "SM" */
    const char *remedy; /* what to install when no compiler route works; may be NULL */
} gtally_shader_target;

/* One way to start a compiler for the target. */
typedef struct gtally_compiler_route {
    uint32_t struct_size;
    const char *description;
    /* A Vulkan driver's library, to be opened with no loader. NULL: the adapter's own driver. */
    const char *driver;
    /* A shell pattern that the device's name must match, in any letter case; or NULL. */
    const char *device_name;
    /* NULL-terminated, or NULL: the words of a command that starts the host's compiler program,
     * and changes to its environment. "NAME=VALUE" sets a variable, and "NAME" removes it. */
    const char *const *launcher;
    const char *const *environment;
} gtally_compiler_route;

/* A figure from VK_KHR_pipeline_executable_properties. */
typedef struct gtally_driver_statistic {
    const char *name;
    const char *description;
    double value;
} gtally_driver_statistic;

/* Any member may be GTALLY_NONE. */
typedef struct gtally_shader_usage {
    uint32_t wave_size;
    uint32_t workgroup_size; /* in threads; GTALLY_NONE for a stage that has no workgroups */
    uint32_t vector_registers;
    uint32_t scalar_registers;
    uint32_t shared_bytes;
    uint32_t spilled_vector_registers;
    uint32_t spilled_scalar_registers;
    uint32_t scratch_bytes; /* for each wave */
    uint32_t code_bytes;
    /* For a stage with no workgroups: the waves for each unit that there is shared memory for. Only
     * the driver knows how it groups them, and what it keeps there for inputs and outputs. */
    uint32_t waves_by_shared_memory;
} gtally_shader_usage;

/* In waves for each unit. */
typedef struct gtally_wave_limits {
    uint32_t most;                               /* what the hardware holds */
    uint32_t by_resource[GTALLY_RESOURCE_COUNT]; /* what each alone allows; `most` if no fewer */
} gtally_wave_limits;

/* One compiled shader. It lasts only for the call that it is handed to. */
typedef struct gtally_shader_code {
    uint32_t struct_size;
    uint32_t stages; /* VkShaderStageFlags: a driver may merge several into one shader */
    /* Of the last of those stages. The SPIR-V can be parsed, but may break other rules. */
    const char *entry;
    const uint32_t *spirv;
    uint64_t spirv_bytes;
    const char *text; /* the ISA's representation; NULL if it has none */
    uint32_t wave_size;
} gtally_shader_code;

/* `count` neighbouring registers of one type. */
typedef struct gtally_operand {
    uint32_t type;
    uint32_t ordinal; /* below 2^22 */
    uint32_t count;
    uint32_t words; /* the 32-bit words that each holds */
    /* For a phi: the block, by id, at whose end it is read. Otherwise GTALLY_NONE. */
    uint32_t from_block;
} gtally_operand;

/* The instruction stalls until at most `outstanding` operations that signal `type` are unfinished.
 * With `instruction` set it waits for that one instead, counting those reported from 0. */
typedef struct gtally_wait {
    uint32_t type; /* a dependency type */
    uint32_t outstanding;
    uint32_t instruction; /* or GTALLY_NONE */
} gtally_wait;

enum {
    GTALLY_INSTRUCTION_UNKNOWN = 1 << 0,      /* not in the table, so its type is a guess */
    GTALLY_INSTRUCTION_OUT_OF_ORDER = 1 << 1, /* only a wait for 0 operations covers it */
    GTALLY_INSTRUCTION_PADDING = 1 << 2,      /* it takes room, but never runs */
    GTALLY_INSTRUCTION_BRANCH = 1 << 3
};

/* Lines and columns count from 1; 0 is unknown. */
typedef struct gtally_source_location {
    const char *file; /* NULL: no location */
    uint32_t line;
    uint32_t column;
} gtally_source_location;

/* A register that is written only in part is also read. */
typedef struct gtally_decoded_instruction {
    uint32_t struct_size;
    uint32_t flags;
    uint32_t type;
    uint32_t offset; /* both in bytes */
    uint32_t size;
    uint32_t signals; /* a bit for each dependency type by which others can wait for it */
    const char *text;
    uint32_t text_length;
    uint32_t read_count;
    uint32_t write_count;
    uint32_t wait_count;
    const gtally_operand *reads;
    const gtally_operand *writes;
    const gtally_wait *waits;
    gtally_source_location location;
} gtally_decoded_instruction;

/* Takes a shader's code, in order, and copies what it is handed. Its calls cannot fail: the host
 * notes a fault, and reports it when `decode` returns. */
typedef struct gtally_listing_sink gtally_listing_sink;
struct gtally_listing_sink {
    uint32_t struct_size;
    /* Starts a block, which must get an instruction. `id` is unique within the shader, and below
     * 2^31. The first block of each function has that function's name, and others have NULL. */
    void (*block)(gtally_listing_sink *sink, uint32_t id, const char *name, const char *function);
    void (*instruction)(gtally_listing_sink *sink, const gtally_decoded_instruction *instruction);
    /* A way out of the present block. One that leads to no block is dropped. */
    void (*branch)(gtally_listing_sink *sink, uint32_t block_id, uint32_t branch_type);
    /* The text of a file that locations name, where the shader holds it. */
    void (*source)(gtally_listing_sink *sink, const char *file, const char *text);
    /* Gives a register of the last instruction the name that the code's text has for it. */
    void (*name_register)(gtally_listing_sink *sink, uint32_t type, uint32_t ordinal,
                          const char *name, uint32_t name_length);
};

/* The plugin defines the struct. */
typedef struct gtally_shader_backend gtally_shader_backend;

/* Calls that take a const backend may come from several threads at once. */
typedef struct gtally_ext_shader {
    uint32_t struct_size;
    /* `adapter` outlives the backend, and so do the source and what `describe` gives. */
    gtally_status (*open)(gtally_source *source, const gtally_adapter_info *adapter,
                          gtally_shader_backend **backend, gtally_error *error);
    void (*close)(gtally_shader_backend *backend);
    const gtally_shader_target *(*describe)(const gtally_shader_backend *backend);

    /* Optional: without it, the compiler is the adapter's own driver, if any. The routes, best
     * first, from 0 until NULL; each lives until the next call. The host takes the first with which
     * a trivial shader compiles and decodes. */
    const gtally_compiler_route *(*route)(gtally_shader_backend *backend, uint32_t index);

    /* Required with an ISA. It may fill in what the code itself tells of `usage`. */
    gtally_status (*decode)(const gtally_shader_backend *backend, const gtally_shader_code *code,
                            gtally_listing_sink *sink, gtally_shader_usage *usage,
                            gtally_error *error);

    /* Optional. Puts a statistic into `usage` if it belongs there, and gives 0 if it is known to be
     * wrong and must not be shown. */
    int (*statistic)(const gtally_shader_backend *backend, const gtally_driver_statistic *statistic,
                     gtally_shader_usage *usage);

    /* Optional. `usage` has a count of vector registers; any other unknown sets no limit. */
    gtally_status (*occupancy)(const gtally_shader_backend *backend,
                               const gtally_shader_usage *usage, gtally_wave_limits *limits,
                               gtally_error *error);
} gtally_ext_shader;

GTALLY_END_DECLS

#endif
