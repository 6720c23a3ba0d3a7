<?php

namespace Newsrec;

/** The page under Settings that connects the site to newsrec, and shows what is waiting. */
final class Settings_Page {
	private const CAPABILITY = 'manage_options';

	public static function register( string $plugin ): void {
		add_action( 'admin_menu', [ self::class, 'add_to_menu' ] );
		add_action( 'admin_notices', [ self::class, 'remind' ] );
		add_filter( 'plugin_action_links_' . plugin_basename( $plugin ), fn( $links ) => [ self::link() ] + $links );
	}

	public static function add_to_menu(): void {
		$hook = add_options_page( 'newsrec', 'newsrec', self::CAPABILITY, 'newsrec', [ self::class, 'show' ] );
		if ( $hook ) {
			add_action( "load-$hook", [ self::class, 'act' ] );
		}
	}

	/** Tells administrators, on the dashboard and among the plug-ins, if posts aren't being sent. */
	public static function remind(): void {
		if ( ! current_user_can( self::CAPABILITY ) || ! in_array( get_current_screen()->id, [ 'dashboard', 'plugins' ], true ) ) {
			return;
		}
		if ( ! Settings::works() || Sender::status()['failures'] ) {
			$words = Settings::is_connected()
				? __( 'Your posts aren’t reaching newsrec.', 'newsrec' )
				: __( 'newsrec isn’t connected yet.', 'newsrec' );
			printf( '<div class="notice notice-warning"><p>%s %s</p></div>', esc_html( $words ), self::link() );
		}
	}

	public static function show(): void {
		$typed_address = isset( $_POST['address'] ) ? self::posted( 'address' ) : Settings::get( 'address' );
		require __DIR__ . '/settings-form.php';
	}

	/** Does what the pressed button asks. */
	public static function act(): void {
		$action = self::posted( 'newsrec_action' );
		if ( ! $action || ! current_user_can( self::CAPABILITY ) ) {
			return;
		}
		check_admin_referer( 'newsrec' );
		if ( 'save' === $action ) {
			self::save_widget_options();
			self::connect( self::posted( 'address' ), self::posted( 'key' ) );
		} elseif ( Settings::works() ) {
			'archive' === $action ? self::send_archive() : self::send_now();
		}
		// After a mistake, the form keeps what was typed. Otherwise a reload must not act again.
		if ( ! wp_list_filter( get_settings_errors(), [ 'type' => 'error' ] ) ) {
			set_transient( 'settings_errors', get_settings_errors(), MINUTE_IN_SECONDS );
			wp_safe_redirect( add_query_arg( 'settings-updated', 'true', self::url() ) );
			exit;
		}
	}

	private static function save_widget_options(): void {
		$list = self::posted( 'under_posts' );
		Settings::update(
			[
				'under_posts' => isset( Widget::lists()[ $list ] ) ? $list : '',
				'consent'     => self::posted( 'consent' ) ? 'granted' : '',
			]
		);
	}

	/** Tests an address and a key, and keeps them only if they work. */
	private static function connect( string $address, string $key ): void {
		$address = preg_replace( '~(/api/v1|/desk)?/*$~', '', $address, 1 );
		if ( ! preg_match( '~^https?://[^\s/?#@]+(/[^\s?#]*)?$~i', $address ) ) {
			self::say( 'error', __( 'Give newsrec’s whole address, such as https://recs.example.com.', 'newsrec' ) );
			return;
		}
		// The stored key goes only to its own address, or anyone on this page could collect it.
		if ( ! $key && Settings::get( 'address' ) === $address && ! Settings::has_moved() ) {
			$key = Settings::get( 'key' );
		}
		if ( ! preg_match( '/^[\w-]+$/', $key ) ) {
			self::say( 'error', __( 'Paste the key for this address: one word, which starts with nr_.', 'newsrec' ) );
			return;
		}
		$answer = ( new Client( $address, $key ) )->connect();
		if ( is_wp_error( $answer ) ) {
			self::say( 'error', $answer->get_error_message() );
			return;
		}
		$is_new = Settings::get( 'public_key' ) !== $answer['public_key'] || Settings::has_moved();
		Queue::create();
		Settings::update(
			[
				'address'    => $address,
				'key'        => $key,
				'site'       => Settings::site(),
				'script'     => esc_url_raw( $answer['script'] ),
				'public_key' => $answer['public_key'],
				'meta_keys'  => implode( ',', $answer['meta_keys'] ),
			]
		);
		self::say( 'success', __( 'The connection works, and the settings are saved.', 'newsrec' ) );
		if ( $answer['warning'] ) {
			self::say( 'warning', $answer['warning'] );
		}
		if ( ! Background::is_reachable() ) {
			self::say( 'warning', __( 'This site can’t call itself, so posts may wait until wp-cron.php runs or you press “Send now”. See “loopback” under Tools, Site Health.', 'newsrec' ) );
		}
		if ( $is_new ) {
			self::send_archive();
		}
	}

	private static function send_archive(): void {
		Changes::all_changed();
		self::say( 'info', __( 'All your posts are being sent, the newest first. You can leave this page.', 'newsrec' ) );
	}

	private static function send_now(): void {
		Queue::resume_all();
		Background::send();
	}

	private static function say( string $type, string $words ): void {
		add_settings_error( 'newsrec', "newsrec-$type", esc_html( $words ), $type );
	}

	private static function posted( string $name ): string {
		return is_string( $_POST[ $name ] ?? null ) ? trim( wp_unslash( $_POST[ $name ] ) ) : '';
	}

	private static function link(): string {
		return sprintf( '<a href="%s">%s</a>', esc_url( self::url() ), esc_html__( 'Settings', 'newsrec' ) );
	}

	private static function url(): string {
		return admin_url( 'options-general.php?page=newsrec' );
	}
}
