<?php

namespace Newsrec;

/** Shows newsrec's widget: as a block, as a shortcode, and under every post. */
final class Widget {
	private const DEFAULTS   = [ 'list' => 'recommended', 'limit' => 4, 'heading' => '' ];
	private const MOST_PICKS = 20;

	// The widget's other options, which a shortcode may give. The block has some of them.
	private const PASSED_ON = [
		'category', 'publisher', 'author', 'tag', 'not-tag', 'language', 'edition', 'kind', 'access',
		'max-age-hours', 'exclude', 'pictures', 'module', 'surface', 'layer',
	];

	public static function register( string $plugin ): void {
		add_action( 'init', fn() => self::register_block( $plugin ) );
		add_shortcode( 'newsrec', fn( $options ) => self::html( (array) $options ) );
		// After paragraphs and shortcodes are made.
		add_filter( 'the_content', [ self::class, 'add_under_post' ], 20 );
	}

	/** Returns the names of the lists, keyed as the widget knows them. */
	public static function lists(): array {
		return [
			'recommended' => __( 'Recommended articles', 'newsrec' ),
			'related'     => __( 'Related articles', 'newsrec' ),
			'hot'         => __( 'Hot articles', 'newsrec' ),
			'latest'      => __( 'Latest articles', 'newsrec' ),
			'none'        => __( 'No picks, but report reads', 'newsrec' ),
		];
	}

	public static function add_under_post( $content ) {
		$list = Settings::get( 'under_posts' );
		$post = get_post();
		if (
			! $list || ! $post || ! is_singular() || get_queried_object_id() !== $post->ID
			|| ! Posts::is_public( $post )
			|| doing_filter( 'get_the_excerpt' ) || doing_action( 'wp_head' )
			|| has_block( 'newsrec/picks', $post ) || has_shortcode( $post->post_content, 'newsrec' )
		) {
			return $content;
		}
		return $content . self::html( [ 'list' => $list, 'surface' => 'under-post' ] );
	}

	private static function register_block( string $plugin ): void {
		$folder = dirname( $plugin ) . '/block';
		$needs  = [ 'wp-blocks', 'wp-block-editor', 'wp-components', 'wp-element', 'wp-i18n' ];
		wp_register_script( 'newsrec-block', plugins_url( 'block/edit.js', $plugin ), $needs, filemtime( "$folder/edit.js" ) );
		wp_set_script_translations( 'newsrec-block', 'newsrec' );
		register_block_type( $folder, [ 'render_callback' => [ self::class, 'block' ] ] );
	}

	public static function block( array $attributes ): string {
		$html = self::html( $attributes );
		return $html ? '<div ' . get_block_wrapper_attributes() . ">$html</div>" : '';
	}

	/** Says whether this is a page of the site: not a feed, an API's answer or a post being sent. */
	private static function is_on_a_page(): bool {
		return did_action( 'template_redirect' ) && ! did_action( 'shutdown' ) && ! is_feed();
	}

	private static function html( array $options ): string {
		if ( ! Settings::works() || ! self::is_on_a_page() ) {
			return '';
		}
		$options += self::DEFAULTS;
		$list     = isset( self::lists()[ $options['list'] ] ) ? $options['list'] : self::DEFAULTS['list'];
		$limit    = max( 1, min( (int) $options['limit'] ?: self::DEFAULTS['limit'], self::MOST_PICKS ) );
		$data     = [
			'key'     => Settings::get( 'public_key' ),
			'list'    => $list,
			'limit'   => $limit,
			'heading' => $options['heading'],
			'article' => self::article(),
			'consent' => Settings::get( 'consent' ),
		] + wp_array_slice_assoc( $options, self::PASSED_ON );

		$attributes = [ 'async' => true, 'src' => Settings::get( 'script' ) ];
		foreach ( array_filter( $data, fn( $value ) => is_scalar( $value ) && '' !== $value ) as $name => $value ) {
			$attributes[ "data-$name" ] = (string) $value;
		}
		$script = trim( wp_get_script_tag( $attributes ) );
		if ( 'none' === $list ) {
			return $script;
		}
		// The empty picture keeps the picks' room, so that nothing moves when they come. A theme's styles can't reach it.
		$room = sprintf( '<svg width="100%%" height="%.1Fem" aria-hidden="true"></svg>', 2 + 6.5 * $limit );
		return "<div class=\"newsrec\"><template shadowrootmode=\"open\"><slot></slot>$room</template>$script</div>";
	}

	/** Returns the id of the page's article, or nothing if the widget is to go by the page's address. */
	private static function article(): string {
		$post = is_singular() ? get_post( get_queried_object_id() ) : null;
		if ( ! $post ) {
			return '';
		}
		// Given no id, newsrec would read the page itself, and might add "About us" as an article.
		return Posts::is_public( $post ) ? (string) get_post_meta( $post->ID, Posts::ARTICLE_ID, true ) : 'not-an-article';
	}
}
