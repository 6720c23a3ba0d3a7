// The block as the editor shows it. Picks depend on the visitor, so it shows only their place.
((wp) => {
	"use strict";

	const { blocks, blockEditor, components, element, i18n } = wp;
	const { InspectorControls, useBlockProps } = blockEditor;
	const { PanelBody, Placeholder, RangeControl, SelectControl, TextControl } = components;
	const { createElement } = element;
	const { __, _n, sprintf } = i18n;

	const LISTS = {
		recommended: __("Recommended articles", "newsrec"),
		related: __("Related articles", "newsrec"),
		hot: __("Hot articles", "newsrec"),
		latest: __("Latest articles", "newsrec"),
	};

	function Edit({ attributes, setAttributes }) {
		const { list, limit, heading } = attributes;
		const control = (type, name, properties) =>
			createElement(type, {
				value: attributes[name],
				onChange: (value) => setAttributes({ [name]: value }),
				...properties,
			});
		const panel = createElement(
			PanelBody,
			{ title: __("Picks", "newsrec") },
			control(SelectControl, "list", {
				label: __("List", "newsrec"),
				options: Object.entries(LISTS).map(([value, label]) => ({ value, label })),
			}),
			control(RangeControl, "limit", { label: __("Number of picks", "newsrec"), min: 1, max: 20 }),
			control(TextControl, "heading", {
				label: __("Heading", "newsrec"),
				help: __("Left empty, the list has its usual heading.", "newsrec"),
			}),
			control(TextControl, "category", {
				label: __("Only from this category", "newsrec"),
				help: __("Its name. Put commas between several.", "newsrec"),
			}),
			control(TextControl, "module", {
				label: __("Module name", "newsrec"),
				help: __("newsrec’s rules and reports know these picks by it.", "newsrec"),
			}),
		);
		/* translators: %d: a number of articles */
		const count = _n("Visitors see %d pick here.", "Visitors see %d picks here.", limit, "newsrec");
		return createElement(
			"div",
			useBlockProps(),
			createElement(InspectorControls, null, panel),
			createElement(Placeholder, { label: heading || LISTS[list], instructions: sprintf(count, limit) }),
		);
	}

	blocks.registerBlockType("newsrec/picks", { edit: Edit, save: () => null });
})(window.wp);
