// Labelled native controls, so that keyboards and screen readers need nothing more. Each calls back on a change only.
import { h } from './dom.js';

let groupCount = 0;

/** A row of radio buttons. `labels` maps each value to its label. */
export function segmented<Value extends string>(
  legend: string,
  labels: Record<Value, string>,
  initial: NoInfer<Value>,
  onChange: (value: Value) => void,
): HTMLFieldSetElement {
  const name = `group-${groupCount++}`;
  const buttons = (Object.keys(labels) as Value[]).map((value) => {
    const radio = h('input', {
      type: 'radio',
      name,
      value,
      checked: value === initial,
      onchange: () => onChange(value),
    });
    return h('label', {}, radio, labels[value]);
  });
  return h('fieldset', { class: 'segmented' }, h('legend', {}, legend), h('div', {}, ...buttons));
}

export function toggle(label: string, initial: boolean, onChange: (on: boolean) => void): HTMLLabelElement {
  const input = h('input', { type: 'checkbox', role: 'switch', checked: initial });
  input.onchange = () => onChange(input.checked);
  return h('label', { class: 'toggle' }, input, label);
}

/** A drop-down list. `labels` maps each value to its label. */
export function select<Value extends string>(
  label: string,
  labels: Record<Value, string>,
  initial: NoInfer<Value>,
  onChange: (value: Value) => void,
): HTMLLabelElement {
  const options = (Object.keys(labels) as Value[]).map((value) =>
    h('option', { value, selected: value === initial }, labels[value]),
  );
  const list = h('select', { 'aria-label': label }, ...options);
  list.onchange = () => onChange(list.value as Value);
  return h('label', { class: 'field' }, h('span', {}, label), list);
}

export function slider(
  label: string,
  range: { min: number; max: number; step?: number; value: number },
  onChange: (value: number) => void,
): HTMLLabelElement {
  const { min, max, step, value } = range;
  const input = h('input', { type: 'range', min, max, step, value });
  input.oninput = () => onChange(input.valueAsNumber);
  return h('label', { class: 'field' }, h('span', {}, label), input);
}
