/** The camera, the light and the ground. */

import type { Bounds, DebugLines, Vec3 } from "sdf-wasm";
import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { weather } from "./weathering.js";

const [ZENITH, HORIZON, EARTH] = ["#2c4468", "#b99a88", "#5d4c3e"];
/** The width of the panels, in CSS pixels, and that of the narrowest window that has room beside them. */
const [SIDE, NARROW] = [306, 860];

export type Ray = { origin: Vec3; direction: Vec3; length: number };

export class Stage {
  readonly scene = new THREE.Scene();
  /** Set it when something has changed. Frames in which nothing has are not drawn. */
  dirty = true;
  readonly #camera = new THREE.PerspectiveCamera(36, 1, 0.1, 200);
  readonly #renderer: THREE.WebGLRenderer;
  readonly #controls: OrbitControls;
  readonly #lines = new THREE.LineSegments(
    new THREE.BufferGeometry(),
    new THREE.LineBasicMaterial({
      vertexColors: true,
      depthTest: false,
      transparent: true,
      opacity: 0.75,
      toneMapped: false,
    }),
  );

  constructor(private readonly canvas: HTMLCanvasElement) {
    const context = canvas.getContext("webgl2", { antialias: true });
    if (!context)
      throw new Error(
        "This browser cannot draw in 3D. Turn on WebGL or hardware acceleration, or try another browser.",
      );
    this.#renderer = new THREE.WebGLRenderer({ canvas, context });
    this.#renderer.shadowMap.enabled = true;
    this.#renderer.toneMapping = THREE.ACESFilmicToneMapping;
    this.#controls = new OrbitControls(this.#camera, canvas);
    Object.assign(this.#controls, {
      maxPolarAngle: 1.52,
      minDistance: 1.5,
      maxDistance: 22,
      zoomToCursor: true,
    });
    this.frame();
    this.#controls.addEventListener("change", () => {
      this.dirty = true;
    });

    this.scene.background = this.scene.environment = sky();
    this.scene.environmentIntensity = 0.9;
    this.scene.fog = new THREE.Fog(HORIZON, 11, 38);
    this.scene.add(sun(), new THREE.HemisphereLight(0xd6dcf0, 0x8a7058, 0.7), ground(), this.#lines);
    this.#resize();
    addEventListener("resize", () => this.#resize());
  }

  /** Turns the camera on these bounds, or on the yard. */
  frame(bounds?: Bounds): void {
    const [target, eye] = [new THREE.Vector3(-0.3, 0.95, -0.3), new THREE.Vector3(2.4, 1.8, 8)];
    if (bounds) {
      const box = new THREE.Box3().setFromArray([...bounds.min, ...bounds.max]);
      eye.setLength(2.5 + 1.15 * box.getSize(target).length());
      box.getCenter(target);
    }
    this.#controls.target.copy(target);
    this.#camera.position.addVectors(target, eye);
    this.#controls.update();
    this.dirty = true;
  }

  /** The line of sight through a point of the window. */
  rayAt({ clientX, clientY }: MouseEvent): Ray {
    const caster = new THREE.Raycaster();
    const { clientWidth, clientHeight } = this.canvas;
    const point = new THREE.Vector2((2 * clientX) / clientWidth - 1, 1 - (2 * clientY) / clientHeight);
    caster.setFromCamera(point, this.#camera);
    return { origin: caster.ray.origin.toArray(), direction: caster.ray.direction.toArray(), length: 60 };
  }

  showLines(lines?: DebugLines): void {
    this.#lines.geometry.dispose();
    this.#lines.geometry = new THREE.BufferGeometry();
    this.#lines.visible = lines !== undefined;
    this.#lines.geometry.setAttribute(
      "position",
      new THREE.Float32BufferAttribute(lines?.positions ?? [], 3),
    );
    this.#lines.geometry.setAttribute("color", new THREE.Uint8BufferAttribute(lines?.colours ?? [], 3, true));
    this.dirty = true;
  }

  draw(): void {
    if (this.dirty) this.#renderer.render(this.scene, this.#camera);
    this.dirty = false;
  }

  #resize(): void {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const covered = width > NARROW ? SIDE : 0;
    this.#renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.#renderer.setSize(width, height, false);
    // Centres the yard in what the panels leave free, and keeps all of it in sight.
    this.#camera.zoom = Math.min(1, (width - covered) / height / 1.58);
    this.#camera.setViewOffset(width, height, covered / 2, 0, width, height);
    this.dirty = true;
  }
}

function painted(
  width: number,
  height: number,
  paint: (pen: CanvasRenderingContext2D) => void,
): THREE.Texture {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const pen = canvas.getContext("2d");
  if (pen) paint(pen);
  return Object.assign(new THREE.CanvasTexture(canvas), { colorSpace: THREE.SRGBColorSpace });
}

function sky(): THREE.Texture {
  const texture = painted(256, 128, (pen) => {
    const gradient = pen.createLinearGradient(0, 0, 0, 128);
    const stops = { 0: "#8fa9d0", 0.3: "#5c779f", 0.45: ZENITH, 0.495: HORIZON, 0.53: HORIZON, 0.6: EARTH };
    for (const [at, colour] of Object.entries(stops)) gradient.addColorStop(Number(at), colour);
    pen.fillStyle = gradient;
    pen.fillRect(0, 0, 256, 128);
  });
  texture.mapping = THREE.EquirectangularReflectionMapping;
  return texture;
}

function sun(): THREE.Light {
  const light = new THREE.DirectionalLight(0xffe6c8, 3.0);
  light.position.set(-7, 6.5, 7);
  light.castShadow = true;
  light.shadow.mapSize.set(2048, 2048);
  Object.assign(light.shadow, { normalBias: 0.015, bias: -0.0003, radius: 2.5 });
  Object.assign(light.shadow.camera, { left: -7.5, right: 7.5, top: 6, bottom: -6, near: 2, far: 26 });
  return light;
}

/** Flagstones, eight by eight to a texture that repeats every 6.4 m. */
function ground(): THREE.Mesh {
  const map = painted(1024, 1024, (pen) => {
    pen.fillStyle = "#4a443f";
    pen.fillRect(0, 0, 1024, 1024);
    for (let stone = 0; stone < 64; stone++) {
      const [column, row, shade] = [stone % 8, stone >> 3, THREE.MathUtils.seededRandom(stone * 7919)];
      pen.fillStyle = `hsl(${26 + 10 * shade} 8% ${39 + 7 * shade}%)`;
      for (const wrap of [0, -1024]) {
        pen.beginPath();
        pen.roundRect(128 * column + 64 * (row % 2) + wrap + 1.5, 128 * row + 1.5, 125, 125, 5);
        pen.fill();
      }
    }
  });
  Object.assign(map, { wrapS: THREE.RepeatWrapping, wrapT: THREE.RepeatWrapping, anisotropy: 8 });
  map.repeat.setScalar(160 / 6.4);
  const plane = new THREE.PlaneGeometry(160, 160, 16, 16).rotateX(-Math.PI / 2);
  const mesh = new THREE.Mesh(plane, weather(new THREE.MeshStandardMaterial({ map, roughness: 0.9 })));
  mesh.receiveShadow = true;
  return mesh;
}
