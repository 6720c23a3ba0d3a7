<?php

namespace Newsrec;

/** The plug-in's settings. They are one array, since options.php would show a key stored as text. */
final class Settings {
	private const DEFAULTS = [
		'address'     => '',
		'key'         => '',
		'site'        => '',
		'script'      => '',
		'public_key'  => '',
		'meta_keys'   => '',
		'under_posts' => '',
		'consent'     => '',
	];

	public static function get( string $name ): string {
		return get_option( 'newsrec_settings', [] )[ $name ] ?? self::DEFAULTS[ $name ];
	}

	public static function update( array $values ): void {
		update_option( 'newsrec_settings', $values + get_option( 'newsrec_settings', [] ) );
	}

	public static function is_connected(): bool {
		return '' !== self::get( 'key' );
	}

	public static function works(): bool {
		return self::is_connected() && ! self::has_moved();
	}

	/** Says whether another site made the connection, as when this is a staging copy of it. */
	public static function has_moved(): bool {
		return self::is_connected() && self::get( 'site' ) !== self::site();
	}

	/** Returns a hash of the site's address: tools that copy a site would rewrite the address itself. */
	public static function site(): string {
		return md5( set_url_scheme( get_option( 'home' ), 'https' ) );
	}
}
