import type { Component } from 'svelte';
import type { Approval } from '../api/types.ts';

/** By kind of request: what its card shows between its summary and its buttons. */
export type RequestViews = Readonly<Record<string, Component<{ approval: Approval }>>>;
