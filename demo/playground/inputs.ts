// Shadertoy's inputs: their declarations, and their values in a frame.

import type { Texture } from 'rastra';
import type { FrameRequest, Spot } from './messages.js';

export const INPUTS = `
#define HW_PERFORMANCE 0
uniform vec3 iResolution, iChannelResolution[4];
uniform float iTime, iTimeDelta, iFrameRate, iChannelTime[4], iSampleRate;
uniform int iFrame;
uniform vec4 iMouse, iDate;
uniform sampler2D iChannel0, iChannel1, iChannel2, iChannel3;`;

const CHANNELS = [0, 1, 2, 3];

export function inputValues(request: FrameRequest, noise: Texture) {
  const { width, height, time, timeDelta, frame } = request;
  return {
    iResolution: [width, height, 1],
    iTime: time,
    iTimeDelta: timeDelta,
    iFrameRate: timeDelta > 0 ? 1 / timeDelta : 60,
    iFrame: frame,
    iMouse: mouse(request),
    iDate: date(new Date(request.date)),
    iSampleRate: 44_100,
    iChannelResolution: CHANNELS.flatMap(() => [noise.width, noise.height, 1]),
    // A still picture has no time.
    iChannelTime: CHANNELS.map(() => 0),
    ...Object.fromEntries(CHANNELS.map((channel) => [`iChannel${channel}`, noise])),
  };
}

/**
 * In whole pixels from the bottom left: where the drag is, then where it began. z is negated once the drag has ended,
 * and w after its first frame.
 */
function mouse({ drag, isPress, width, height }: FrameRequest): number[] {
  if (!drag) return [0, 0, 0, 0];
  const pixel = ([x, y]: Spot) => [Math.floor(x * width), height - 1 - Math.floor(y * height)];
  const [x, y] = pixel(drag.start);
  return [...pixel(drag.now), drag.held ? x : -x, isPress ? y : -y];
}

/** The year, the month from 0, the day from 1, and the seconds on the local clock. */
function date(now: Date): number[] {
  const seconds = 3600 * now.getHours() + 60 * now.getMinutes() + now.getSeconds() + now.getMilliseconds() / 1000;
  return [now.getFullYear(), now.getMonth(), now.getDate(), seconds];
}
