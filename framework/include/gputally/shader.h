/* Static shader profiling: what pipelines cost on an adapter or target, without running them.
 *
 *     create, add..., (describe | shader | table)..., destroy
 *
 * Compilers run in child processes. Results live as long as the profile and never change. */
#ifndef GPUTALLY_SHADER_H
#define GPUTALLY_SHADER_H

#include <gputally/abi/counters.h>
#include <gputally/abi/shader.h>
#include <gputally/adapter.h>
#include <gputally/pipeline.h>

GTALLY_BEGIN_DECLS

typedef struct gtally_shader_profile gtally_shader_profile;

enum {
    /* Source lines for machine code too. A pipeline that has lines is then compiled three times. */
    GTALLY_SHADER_WANT_LINES = 1 << 0
};

typedef struct gtally_shader_params {
    uint32_t struct_size;
    uint32_t jobs;       /* how many pipelines are worked on at once; 0: one for each core */
    uint32_t timeout_ms; /* for compiling one pipeline; 0: a minute */
    uint32_t flags;      /* GTALLY_SHADER_WANT_... */
} gtally_shader_params;

/* The adapter must outlive the profile. */
GTALLY_EXPORT gtally_status gtally_shader_profile_create(gtally_adapter *adapter,
                                                         const gtally_shader_params *params,
                                                         gtally_shader_profile **profile,
                                                         gtally_error *error);
GTALLY_EXPORT void gtally_shader_profile_destroy(gtally_shader_profile *profile);

/* Compiles and analyses pipelines, and appends their shaders in order. It fails only when no
 * compiler can be started: a pipeline that fails gives one shader, with a problem. */
GTALLY_EXPORT gtally_status gtally_shader_profile_add(gtally_shader_profile *profile,
                                                      const gtally_pipeline *pipelines,
                                                      uint32_t count, gtally_error *error);

typedef struct gtally_shader_profile_info {
    uint32_t struct_size;
    uint32_t abi_version; /* the revision of the shader extension that the back end speaks */
    const char *plugin;
    const char *adapter;
    const gtally_shader_target *target;
    const gtally_isa *isa; /* of the listings */
    /* These are filled in as pipelines are added. */
    const char *front_end; /* NULL if there is none yet, "various" if shaders differ in it */
    const char *back_end;  /* NULL if no driver compiles them */
    uint32_t shader_count;
    /* CPU time, summed over the jobs. */
    uint64_t compile_ns;    /* the driver's, with printing its code */
    uint64_t validation_ns; /* SPIRV-Tools' */
    uint64_t analysis_ns;   /* from the driver's output to the finished shaders */
    uint64_t handling_ns;   /* all else: reflection, layouts, and messages to the compiler */
} gtally_shader_profile_info;

GTALLY_EXPORT const gtally_shader_profile_info *
gtally_shader_profile_describe(const gtally_shader_profile *profile);

enum { GTALLY_ENTRIES_USED = 0, GTALLY_ENTRIES_ALL = 1 };

/* The id of the first entry of a table, from `first` on, that the shaders use or that there is at
 * all; GTALLY_NONE if no more. The entries themselves are in the profile's `isa`. */
GTALLY_EXPORT uint32_t gtally_shader_profile_entry(const gtally_shader_profile *profile,
                                                   gtally_isa_table table, uint32_t which,
                                                   uint32_t first);

typedef struct gtally_indices {
    const uint32_t *items;
    uint32_t count;
} gtally_indices;

/* A dependency on an instruction, or a branch to a block. */
typedef struct gtally_link {
    uint32_t type;
    uint32_t index;
} gtally_link;

typedef struct gtally_links {
    const gtally_link *items;
    uint32_t count;
} gtally_links;

typedef struct gtally_register {
    const char *name;
    uint32_t type;
    uint32_t ordinal;
    uint32_t words;
} gtally_register;

/* Registers, blocks, loops and instructions are named by their index in the shader's arrays. */
typedef struct gtally_instruction {
    const char *text;
    uint32_t flags; /* GTALLY_INSTRUCTION_... */
    uint32_t type;
    uint32_t offset;
    uint32_t size;
    uint32_t block;
    gtally_source_location location;
    gtally_indices reads;
    gtally_indices writes;
    gtally_indices freed; /* the registers whose values nothing needs after it */
    /* Where paths join, up to four writers of each register that it reads. */
    gtally_links waits_for;
    /* For each register type, the words that it writes or that hold a value still needed. */
    const uint32_t *live;
} gtally_instruction;

typedef struct gtally_block {
    uint32_t id; /* in SPIR-V, that of its OpLabel; in machine code, its offset */
    const char *name;
    const char *function;
    uint32_t first_instruction;
    uint32_t instruction_count;
    uint32_t loop; /* the innermost, or GTALLY_NONE */
    gtally_links successors;
    gtally_indices live_in;
    gtally_indices live_out;
} gtally_block;

/* A parent comes before its children, and its counts include theirs. */
typedef struct gtally_loop {
    uint32_t header;
    uint32_t parent; /* or GTALLY_NONE */
    uint32_t depth;  /* from 1 */
    uint32_t block_count;
    uint32_t instruction_count;
} gtally_loop;

typedef struct gtally_source_file {
    const char *name;
    const char *text; /* NULL if the shader does not hold it */
} gtally_source_file;

typedef struct gtally_occupancy {
    uint32_t waves; /* for each unit; GTALLY_NONE if it is unknown */
    gtally_wave_limits limits;
    uint32_t limited_by; /* a bit for each resource that allows no more; 0 at full occupancy */
    /* The least that must be given up for more waves, and how many that gives. */
    uint32_t savings[GTALLY_RESOURCE_COUNT];
    uint32_t waves_after;
    char advice[200]; /* "4 fewer VGPRs give 2 more waves", or why occupancy is unknown; or "" */
} gtally_occupancy;

enum {
    /* Its statistics are those that the driver gave the program, and not a new compiler's. */
    GTALLY_SHADER_RECORDED = 1 << 0,
    /* The compiler that made the listing gave other statistics, so that is not the code that ran.
     */
    GTALLY_SHADER_OTHER_LISTING = 1 << 1
};

typedef struct gtally_shader {
    uint32_t struct_size;
    uint32_t pipeline;   /* counting all that were added, from 0 */
    const char *name;    /* the pipeline's */
    uint32_t stages;     /* VkShaderStageFlags */
    const char *stage;   /* "compute", "vertex+geometry"; unique within the pipeline */
    const char *problem; /* NULL, or the cause and the remedy; the rest is then empty */
    const char *entry;
    uint64_t hash; /* of the last stage's SPIR-V */
    const char *front_end;
    gtally_shader_usage usage;
    gtally_occupancy occupancy;
    const gtally_driver_statistic *statistics;
    const gtally_instruction *instructions;
    const gtally_block *blocks;
    const gtally_loop *loops;
    const gtally_register *registers;
    const gtally_source_file *sources;
    uint32_t statistic_count;
    uint32_t instruction_count;
    uint32_t block_count;
    uint32_t loop_count;
    uint32_t register_count;
    uint32_t source_count;
    const uint32_t *mix;       /* instructions in each category, without padding */
    const uint32_t *peak_live; /* for each register type */
    uint32_t flags;            /* GTALLY_SHADER_... */
} gtally_shader;

/* NULL past the last. */
GTALLY_EXPORT const gtally_shader *
gtally_shader_profile_shader(const gtally_shader_profile *profile, uint32_t index);

/* The occupancy of a shader that would use this much. It starts no compiler. */
GTALLY_EXPORT gtally_status gtally_shader_profile_occupancy(const gtally_shader_profile *profile,
                                                            const gtally_shader_usage *usage,
                                                            gtally_occupancy *occupancy,
                                                            gtally_error *error);

/* Sets every member to GTALLY_NONE. */
GTALLY_EXPORT void gtally_shader_usage_init(gtally_shader_usage *usage);

/* A shader's figures as counters: "code.instructions", "code.spills" and so on. */
typedef struct gtally_shader_counter {
    uint32_t struct_size;
    const char *name;
    const char *unit;
    const char *description;
    gtally_combine combine; /* over several shaders */
} gtally_shader_counter;

/* Static; NULL past the last. */
GTALLY_EXPORT const gtally_shader_counter *gtally_shader_counter_at(uint32_t index);
GTALLY_EXPORT gtally_value gtally_shader_value(const gtally_shader_profile *profile,
                                               const gtally_shader *shader, uint32_t counter);

GTALLY_END_DECLS

#endif
