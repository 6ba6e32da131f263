/** Mottles plain materials. The pattern lies in the prop's space, so it stays put when the prop breaks. */

import type * as THREE from "three";

const VARYINGS = "varying vec3 vLocal; varying vec3 vCentre; varying vec3 vBrick;";

const NOISE = /* glsl */ `
  float scramble(vec3 cell) {
    cell = fract(cell * 0.1031);
    cell += dot(cell, cell.zyx + 31.32);
    return fract((cell.x + cell.y) * cell.z);
  }
  float mottle(vec3 at) {
    vec3 cell = floor(at), share = smoothstep(0.0, 1.0, fract(at));
    vec2 step = vec2(0.0, 1.0);
    vec4 low = vec4(scramble(cell), scramble(cell + step.yxx), scramble(cell + step.xyx), scramble(cell + step.yyx));
    vec4 high = vec4(scramble(cell + step.xxy), scramble(cell + step.yxy), scramble(cell + step.xyy), scramble(cell + 1.0));
    vec4 face = mix(low, high, share.z);
    vec2 edge = mix(face.xy, face.zw, share.y);
    return mix(edge.x, edge.y, share.x);
  }`;

const SHADE = /* glsl */ `
  vec3 rest = vLocal + vCentre;
  diffuseColor.rgb *= 0.76 + 0.26 * mottle(rest * 3.1 + 0.37) + 0.22 * mottle(rest * vec3(14.0, 55.0, 14.0) + 0.37);
  if (vBrick.x > 0.0) {
    float own = scramble(floor(vCentre * 37.0 + 0.37));
    diffuseColor.rgb *= mix(vec3(0.66, 0.6, 0.6), vec3(1.25, 1.32, 1.25), own);
    // Of the distances to the three pairs of faces, the middle one is that to the nearest edge.
    vec3 gap = vBrick - abs(vLocal);
    float toEdge = max(min(gap.x, gap.y), min(max(gap.x, gap.y), gap.z));
    diffuseColor.rgb = mix(vec3(0.42, 0.37, 0.3), diffuseColor.rgb, smoothstep(0.004, 0.012, toEdge));
  }`;

/** Geometry may give each vertex its piece's `centre`, and as `brick` half of that piece's size. */
export function weather<Material extends THREE.MeshStandardMaterial>(material: Material): Material {
  material.onBeforeCompile = (shader) => {
    shader.vertexShader =
      `attribute vec3 centre; attribute vec3 brick; ${VARYINGS}\n${shader.vertexShader}`.replace(
        "#include <begin_vertex>",
        "$&\nvLocal = position; vCentre = centre; vBrick = brick;",
      );
    shader.fragmentShader = `${VARYINGS}${NOISE}\n${shader.fragmentShader}`.replace(
      "#include <color_fragment>",
      `$&${SHADE}`,
    );
  };
  return material;
}
