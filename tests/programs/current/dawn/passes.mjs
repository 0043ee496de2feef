// WebGPU through Dawn: three submits, each with a compute pass and a render pass that has an occlusion
// query. It prints a checksum of what they wrote. Arguments are Dawn's options.

import { create, globals } from "webgpu";

const { GPUBufferUsage: Usage, GPUTextureUsage, GPUMapMode } = globals;
const SIDE = 64;
const NUMBERS_BYTES = 1024;
const PICTURE_BYTES = 4 * SIDE * SIDE;
const QUERY_BYTES = 8;

const gpu = create(["backend=vulkan", ...process.argv.slice(2)]);
const device = await (await gpu.requestAdapter()).requestDevice();
const module = device.createShaderModule({
  code: `
    @group(0) @binding(0) var<storage, read_write> numbers: array<u32>;
    @compute @workgroup_size(8) fn add(@builtin(global_invocation_id) id: vec3u) {
      numbers[id.x] += id.x;
    }
    @vertex fn cover(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
      return vec4f(f32(i & 1) * 4 - 1, f32(i >> 1) * 4 - 1, 0, 1);
    }
    @fragment fn shade(@builtin(position) position: vec4f) -> @location(0) vec4f {
      return vec4f(position.xy / ${SIDE}, 0, 1);
    }`,
});
const add = device.createComputePipeline({ label: "add", layout: "auto", compute: { module } });
const paint = device.createRenderPipeline({
  label: "paint",
  layout: "auto",
  vertex: { module },
  fragment: { module, targets: [{ format: "rgba8unorm" }] },
});
const numbers = device.createBuffer({ size: NUMBERS_BYTES, usage: Usage.STORAGE | Usage.COPY_SRC });
const bindings = device.createBindGroup({
  layout: add.getBindGroupLayout(0),
  entries: [{ binding: 0, resource: { buffer: numbers } }],
});
const texture = device.createTexture({
  size: [SIDE, SIDE],
  format: "rgba8unorm",
  usage: GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC,
});
const occlusionQuerySet = device.createQuerySet({ type: "occlusion", count: 1 });

function submit(record) {
  const encoder = device.createCommandEncoder();
  record(encoder);
  device.queue.submit([encoder.finish()]);
}

for (let round = 0; round < 3; round++) {
  submit((encoder) => {
    const compute = encoder.beginComputePass();
    compute.setPipeline(add);
    compute.setBindGroup(0, bindings);
    compute.dispatchWorkgroups(4);
    compute.end();
    const render = encoder.beginRenderPass({
      occlusionQuerySet,
      colorAttachments: [{ view: texture.createView(), loadOp: "clear", storeOp: "store" }],
    });
    render.setPipeline(paint);
    render.draw(3);
    render.beginOcclusionQuery(0);
    render.draw(3);
    render.endOcclusionQuery();
    render.end();
  });
}

const samples = device.createBuffer({ size: QUERY_BYTES, usage: Usage.QUERY_RESOLVE | Usage.COPY_SRC });
const results = device.createBuffer({
  size: PICTURE_BYTES + NUMBERS_BYTES + QUERY_BYTES,
  usage: Usage.MAP_READ | Usage.COPY_DST,
});
submit((encoder) => {
  encoder.resolveQuerySet(occlusionQuerySet, 0, 1, samples, 0);
  encoder.copyTextureToBuffer({ texture }, { buffer: results, bytesPerRow: 4 * SIDE }, [SIDE, SIDE]);
  encoder.copyBufferToBuffer(numbers, 0, results, PICTURE_BYTES, NUMBERS_BYTES);
  encoder.copyBufferToBuffer(samples, 0, results, PICTURE_BYTES + NUMBERS_BYTES, QUERY_BYTES);
});
await results.mapAsync(GPUMapMode.READ);
const words = new Uint32Array(results.getMappedRange());
console.log("RESULT", words.reduce((sum, word) => (sum * 31 + word) >>> 0, 0).toString(16));
// Dawn keeps node's event loop alive, so this leaves with the device still open.
process.exit(0);
